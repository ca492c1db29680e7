// SPDX-License-Identifier: GPL-2.0
/* Prints a case in TAP's comments: the name of a file, and then its lines. */
#include "matrix.h"

/* tdc sends with ping, and sees only what tc prints. */
static bool suits_tdc(const struct script *commands, const char *failure)
{
	const char *command;
	int i;

	for (i = 1; i < commands->count; i++) {
		command = commands->steps[i];
		if (has_word(command, "gso") || has_word(command, "txtime") ||
		    number_after(command, "priority", 0) ||
		    strchr(command, '$'))
			return false;
	}
	return strstr(failure, "backlog") && !strstr(failure, "children") &&
	       !strstr(failure, "together");
}

static void print_tdc_step(const char *text)
{
	long count = number_after(text, "./matrix_send d0", 0);
	char command[TEXT_SIZE] = "";

	if (count) {
		append(command, "ping -c%ld -l%ld -s%ld -W0.01 -I d0 %s",
		       count, count, number_after(text, "size", 100) - 28,
		       PEER_ADDRESS " || true");
	} else {
		/* A command may be one that the kernel refuses. */
		append(command, "%s%s", text, *text == 't' ? " || true" : "");
		if (!replace(command, "ip link", "$IP link"))
			replace(command, "tc ", "$TC ");
	}
	printf("#       \"%s\",\n", command);
}

static void print_tdc(const char *name, const struct script *commands)
{
	const char *check = commands->steps[commands->count - 1];
	int i;

	printf("# %s.json:\n#   [{\n#     \"id\": \"\",\n"
	       "#     \"name\": \"No backlog is left after %s\",\n"
	       "#     \"category\": [\"qdisc\"],\n"
	       "#     \"plugins\": {\"requires\": \"nsPlugin\"},\n"
	       "#     \"setup\": [\n", name, name);
	print_tdc_step(commands->steps[0]);
	print_tdc_step("ip link set d0 arp off");
	print_tdc_step("ip address add " DEV_ADDRESS "/24 dev d0");
	for (i = 1; i < commands->count - 1; i++)
		if (!has_word(commands->steps[i], "./matrix_check"))
			print_tdc_step(commands->steps[i]);
	printf("#       \"true\"\n#     ],\n"
	       "#     \"cmdUnderTest\": \"sleep %ld\",\n"
	       "#     \"expExitCode\": \"0\",\n"
	       "#     \"verifyCmd\": \"$TC -s qdisc show dev d0\",\n"
	       "#     \"matchPattern\": \"backlog (?!0b 0p)\",\n"
	       "#     \"matchCount\": \"0\",\n"
	       "#     \"teardown\": [\"$IP link del d0\"]\n#   }]\n",
	       number_after(check, "wait", 0));
}

void print_script(const char *name, const struct script *s, const char *failure)
{
	static struct script commands;
	int i;

	script_finish(s, &commands);
	printf("# %s.sh:\n#   # %s\n", name, failure);
	for (i = 0; i < commands.count; i++)
		printf("#   %s\n", commands.steps[i]);
	if (suits_tdc(&commands, failure))
		print_tdc(name, &commands);
}
