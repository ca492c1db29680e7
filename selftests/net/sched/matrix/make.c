// SPDX-License-Identifier: GPL-2.0
/* Makes the steps of a case. It does not ask the kernel what has become of
 * them, so a seed gives the same case everywhere.
 */
#include "matrix.h"

#define MAX_NODES	64
#define MAX_DEPTH	3
#define TX_QUEUES	4
/* script_finish() needs the rest. */
#define MOST_STEPS	(MAX_STEPS / 3)

#define DEVICE	"ip link add d0 numtxqueues %d up type dummy"
#define STAB	"[ stab overhead {24|100} {mpu 64|linklayer atm}]"
/* On a dummy only a shaper makes a backlog. */
#define SHAPERS	"{tbf|tbf|htb|netem|cbs|hfsc}"
#define LINKS	"{mtu {9000|256|1500|65000}|txqueuelen {10|0|1|1000}}"
#define TRAFFIC	"{{20|1|2|6|40|120}{|< size {40|576|1000|1400|1500|9000}>}" \
	"|{20|1|6|40}< size {1000|1400}>|{6|1|2|20}< size {3000|14000|64000}>" \
	"{< gso {1400|500|100}>|< gso 1400>|}}[ flows {1|1|3}]"

struct node {
	const struct kind *kind;
	char where[32];		/* "root", or "parent" and a class */
	int parent, depth, classes;
	__u64 seed;		/* of its settings, or 0 for the usual ones */
};

/* The handle of a node is its index. A case draws on a few kinds and events,
 * so that those meet often.
 */
struct maker {
	struct script *script;
	__u64 state;
	struct node nodes[MAX_NODES];
	int last, root;
	const struct kind *kinds[4];
	const char *txtime;
};

/* SplitMix64. */
static __u64 mix(__u64 x)
{
	x += 0x9e3779b97f4a7c15ULL;
	x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9ULL;
	x = (x ^ x >> 27) * 0x94d049bb133111ebULL;
	return x ^ x >> 31;
}

static __u64 draw(struct maker *m)
{
	return mix(m->state++);
}

static int below(struct maker *m, int n)
{
	return draw(m) % n;
}

/* Returns the next '|' or closing bracket that is not nested. */
static const char *end_of_choice(const char *at)
{
	int depth;

	for (depth = 0; depth || !strchr("|}]", *at); at++)
		depth += !!strchr("{[", *at) - !!strchr("}]", *at);
	return at;
}

/* Makes the choices of @form from @at on. Each follows from @seed and from its
 * place. A @change makes another choice in a quarter or a half of the places.
 */
static void expand(char *text, const char *form, const char *at, __u64 seed,
		   __u64 change)
{
	const char *choices[16];
	__u64 luck, turn;
	int n, pick;

	for (; !strchr("|}]", *at); at++) {
		if (!strchr("{[", *at)) {
			append(text, "%c",
			       *at == '<' ? '[' : *at == '>' ? ']' : *at);
			continue;
		}
		luck = seed ? mix(seed + (at - form)) : 0;
		turn = mix(change + (at - form));
		for (n = 0; !n || *at == '|'; at = end_of_choice(at + 1))
			choices[n++] = at + 1;
		pick = luck % 4 ? luck / 4 % n : 0;
		if (*at == ']') {
			choices[n++] = NULL;
			pick = luck % 3 != 1;
		}
		if (change && n > 1 && turn % 4 <= change % 2)
			pick = (pick + 1 + turn / 4 % (n - 1)) % n;
		if (!choices[pick])
			continue;
		append(text, "%s", *at == ']' ? "[" : "");
		expand(text, form, choices[pick], seed, change);
		append(text, "%s", *at == ']' ? "]" : "");
	}
}

/* The text lasts until the next call. */
static const char *choose(const char *form, __u64 seed, __u64 change)
{
	static char text[TEXT_SIZE];

	*text = '\0';
	expand(text, form, form, seed, change);
	return text;
}

static void set_qdisc(struct maker *m, const char *verb, int id,
		      const char *form, __u64 change)
{
	struct node *n = &m->nodes[id];
	char stab[TEXT_SIZE];

	copy(stab, choose(STAB, n->seed % 4 ? 0 : n->seed, change));
	script_add(m->script, "tc qdisc %s dev d0 %s handle %x:%s %s%s", verb,
		   n->where, id, n->depth ? "" : stab, n->kind->name,
		   choose(form, n->seed, change));
}

/* Only class 3 may be below another one, which is class 2. */
static void set_class(struct maker *m, const char *verb, int id, int class,
		      __u64 change)
{
	struct node *n = &m->nodes[id];

	script_add(m->script,
		   "tc class %s dev d0 parent %x:%s classid %x:%d %s%s",
		   verb, id, class == 3 && n->seed & 8 ? "2" : "", id, class,
		   n->kind->name,
		   choose(n->kind->more, n->seed * class, change));
}

/* Gives a node its first settings. */
static void set_node(struct maker *m, const char *verb, int id)
{
	const struct kind *kind = m->nodes[id].kind;

	set_qdisc(m, verb, id, kind->options, 0);
	if (kind->more && kind->family != CLASSES)
		set_qdisc(m, "change", id, kind->more, 0);
}

/* Puts a qdisc into a class of @parent, or at the root if that is 0. */
static int add_node(struct maker *m, const char *verb, int parent, int class,
		    const struct kind *kind, __u64 seed)
{
	int id = ++m->last, i;
	struct node *n = &m->nodes[id];

	*n = (struct node){ kind, "root", parent, 0, !!kind->usual, seed };
	if (parent) {
		snprintf(n->where, sizeof(n->where), "parent %x:%d", parent,
			 class);
		n->depth = m->nodes[parent].depth + 1;
	} else {
		m->root = id;
	}
	set_node(m, verb, id);
	if (kind->family == BANDS)
		n->classes = 3;
	if (kind->family == QUEUES && kind->usual)
		n->classes = TX_QUEUES;
	if (kind->family != CLASSES)
		return id;
	n->classes = 1 + seed % 3;
	for (i = 1; i <= n->classes; i++)
		set_class(m, "add", id, i, 0);
	if (seed % 16 != 1)
		script_add(m->script,
			   "tc filter add dev d0 parent %x: matchall classid %x:1",
			   id, id);
	return id;
}

static void add_tree(struct maker *m, const char *verb, int parent, int class,
		     const struct kind *kind)
{
	struct node *n;
	int id, i;

	if (m->last == MAX_NODES - 1 || m->script->count > MOST_STEPS ||
	    (parent && is_root_only(kind)))
		return;
	id = add_node(m, verb, parent, class, kind, draw(m));
	n = &m->nodes[id];
	/* An old taprio's first children are in the way. */
	verb = kind->family == QUEUES ? "replace" : "add";
	for (i = 1; i <= n->classes && n->depth < MAX_DEPTH; i++)
		if (below(m, 4 + 2 * n->depth) < (i == kind->usual ? 3 : 1))
			add_tree(m, verb, id, i, m->kinds[below(m, 4)]);
}

static void send_to(struct maker *m, int id, int class)
{
	char priority[TEXT_SIZE] = "";

	if (!below(m, 3))
		append(priority, "[ priority %#x]",
		       (m->nodes[id].classes ? id << 16 : 0) + class);
	script_add(m->script, "./matrix_send d0 %s%s%s",
		   choose(TRAFFIC, draw(m), 0), priority, m->txtime);
}

enum event {
	SEND, SLEEP, CHANGE, RESTORE, CLASS, REPLACE, GRAFT, DELETE, FLAP, LINK,
	REPEAT, EVENTS
};

/* Returns a node since the last root, and more often one of the second kind. */
static int pick_node(struct maker *m)
{
	int id, tries = 2;

	do {
		id = m->root + below(m, m->last - m->root + 1);
	} while (--tries && m->nodes[id].kind != m->kinds[1]);
	return id;
}

static void add_event(struct maker *m, enum event what);

static void add_flap(struct maker *m)
{
	bool down = below(m, 4);

	script_add(m->script, "ip link set d0 %s",
		   down ? "down" : "carrier off");
	if (!below(m, 4))
		add_event(m, below(m, FLAP));
	script_add(m->script, "ip link set d0 %s",
		   down ? "up" : "carrier on; sleep 2");
}

static void add_event(struct maker *m, enum event what)
{
	int id = pick_node(m), i, end;
	struct node *n = &m->nodes[id];
	int class = 1 + below(m, n->classes ?: 3);
	const struct kind *kind = n->kind;
	struct script *s = m->script;

	switch (what) {
	case SLEEP:
		script_add(s, "sleep %s",
			   choose("{0.1|0.01|0.5|2|5|12}", draw(m), 0));
		break;
	case CHANGE:
		if (kind->family == CLASSES)
			set_class(m, "change", id, class, draw(m));
		else
			set_qdisc(m, "change", id, kind->more && below(m, 2) ?
				  kind->more : kind->options, draw(m));
		break;
	case RESTORE:
		send_to(m, id, class);
		set_qdisc(m, "change", id, kind->options, draw(m) | 1);
		set_node(m, "change", id);
		break;
	case CLASS:
		if (kind->family != CLASSES)
			break;
		if (!below(m, 3))
			script_add(s, "tc class del dev d0 classid %x:%d", id,
				   class);
		if (below(m, 4))
			set_class(m, "replace", id, 1 + below(m, 3), draw(m));
		break;
	case REPLACE:
		add_tree(m, "replace", 0, 0, m->kinds[below(m, 4)]);
		break;
	case GRAFT:
		kind = m->kinds[below(m, 4)];
		if (n->classes)
			add_tree(m, "replace", id, class, kind);
		break;
	case DELETE:
		/* mq is meant to drop uncounted where it has no child. */
		if (n->depth && !strstr(m->nodes[n->parent].kind->name, "mq"))
			script_add(s, "tc qdisc del dev d0 %s", n->where);
		else if (kind->family == CLASSES)
			script_add(s, "tc filter del dev d0 parent %x:", id);
		break;
	case FLAP:
		for (i = 1 + below(m, 2) * below(m, 4); i; i--) {
			add_event(m, below(m, 3) ? SEND : SLEEP);
			add_flap(m);
		}
		break;
	case LINK:
		script_add(s, "ip link set d0 %s", choose(LINKS, draw(m), 0));
		break;
	case REPEAT:
		end = s->count;
		for (i = 0; i < 6 && end > 3; i++)
			script_add(s, "%s", s->steps[end - 3 + i % 3]);
		break;
	default:
		send_to(m, id, class);
	}
}

static size_t row_length(const struct kind *kind)
{
	return strlen(kind->options) + strlen(kind->more ?: "");
}

/* A qdisc with many parameters has more ways to go wrong. */
static const struct kind *pick_kind(struct maker *m)
{
	const struct kind *one, *other;
	int count = 0;

	while (kind_nth(count))
		count++;
	one = kind_nth(below(m, count));
	other = kind_nth(below(m, count));
	return below(m, 3) && row_length(other) > row_length(one) ? other : one;
}

void make_seeded(struct script *s, unsigned long seed)
{
	struct maker m = { .script = s, .state = mix(seed), .txtime = "" };
	int events, i, queues = below(&m, 2) ? 1 : TX_QUEUES;
	const struct kind *root;
	enum event event;

	m.kinds[0] = kind_in(choose(SHAPERS, draw(&m), 0));
	for (i = 1; i < 4; i++)
		m.kinds[i] = i > 1 && below(&m, 2) ? m.kinds[1] : pick_kind(&m);
	root = m.kinds[below(&m, 2) * below(&m, 4)];
	for (i = 1; i < 4; i++) {
		if (m.kinds[i]->family == QUEUES)
			queues = TX_QUEUES;
		if (is_root_only(m.kinds[i]) && (i == 1 || below(&m, 2)))
			root = m.kinds[i];
		if (!strcmp(m.kinds[i]->name, "etf"))
			m.txtime = "[ txtime]";
	}
	s->count = 0;
	script_add(s, DEVICE, queues);
	/* A shaper with its usual settings is sure to make a backlog. */
	if (!is_root_only(m.kinds[1]) && !below(&m, 3))
		add_tree(&m, "add", add_node(&m, "add", 0, 0, m.kinds[0], 0), 1,
			 m.kinds[1]);
	else
		add_tree(&m, "add", 0, 0, root);

	/* Most cases are short, because a late reset wipes a fault out. */
	events = draw(&m) | 1 << SEND | 1 << (CHANGE + below(&m, 2));
	i = 3 + below(&m, below(&m, 4) ? 7 : 23);
	for (add_event(&m, SEND); i && s->count < MOST_STEPS; i--) {
		do {
			event = below(&m, 3) ? below(&m, EVENTS) : SEND;
		} while (!(events & 1 << event));
		add_event(&m, event);
	}
}

/* Fills each class that the packets may go to. */
static int add_stack(struct maker *m, int parent, int class, const char *stack)
{
	const char *rest = strchrnul(stack, ' ');
	char name[TEXT_SIZE] = "";
	const struct kind *kind;
	int id, i;

	append(name, "%.*s", (int)(rest - stack), stack);
	kind = kind_in(name);
	id = add_node(m, "replace", parent, class, kind, 0);
	for (i = 1; *rest && i <= m->nodes[id].classes; i++)
		if (i == kind->usual || kind->family == QUEUES)
			add_stack(m, id, i, rest + 1);
	return id;
}

/* The backlog of @stack is drained, reset and replaced. */
static void add_round(struct maker *m, int parent, const char *stack)
{
	int id = add_stack(m, parent, 1, stack), step;
	const struct kind *kind = m->nodes[id].kind;

	for (step = 0; step < 3; step++) {
		script_add(m->script, "./matrix_send d0 20 size 1000%s",
			   m->txtime);
		if (step == 1) {
			script_add(m->script, "ip link set d0 down");
			script_add(m->script, "ip link set d0 up");
		} else if (step == 2 && strchr(stack, ' ')) {
			add_stack(m, id, kind->usual, "pfifo");
		} else if (step == 2) {
			add_stack(m, parent, 1, stack);
		}
		script_add(m->script, "./matrix_check d0");
	}
}

/* @stack names a qdisc, its child and so on, which get the usual settings. They
 * are tried at the root, and below an htb. That holds packets back as a driver
 * does, without peeking at them.
 */
void make_fixed(struct script *s, const char *stack)
{
	struct maker m = { .script = s };
	const struct kind *kind;
	int i;

	m.txtime = has_word(stack, "etf") ? " txtime" : "";
	s->count = 0;
	script_add(s, DEVICE, TX_QUEUES);
	add_round(&m, 0, stack);
	for (i = 0; (kind = kind_nth(i)); i++)
		if (is_root_only(kind) && has_word(stack, kind->name))
			return;
	i = add_stack(&m, 0, 0, "htb");
	script_add(s, "tc class change dev d0 classid %x:1 htb rate 1mbit", i);
	add_round(&m, i, stack);
}
