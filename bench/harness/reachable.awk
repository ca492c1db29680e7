# SPDX-License-Identifier: GPL-2.0
# Reads kernel.h and then the output of definitions.awk. Prints, as C, the
# definitions that ROOTS lead to, short of those that kernel.h stands in for.

BEGIN {
	FS = "\t"
}

NR == FNR {
	if (match($0, /^#define +[A-Za-z0-9_]+/))
		stubbed[substr($0, 9, RLENGTH - 8)] = 1
	else if (match($0, /^struct [a-z_]+ [{]/))
		stubbed[substr($0, 8, RLENGTH - 9)] = 1
	else if (/^[a-z]/ && match($0, /[a-z0-9_]+\(/))
		stubbed[substr($0, RSTART, RLENGTH - 1)] = 1
	next
}

# A structure and a function may have one name, so each definition has a number.
$1 != name || closed {
	name = $1
	numbers[name] = numbers[name] " " ++count
}

{
	text[count] = text[count] $5 "\n"
	closed = $5 ~ /^[}]/
}

function reach(word,    list, n, rest) {
	if (word in reached || word in stubbed || !(word in numbers))
		return
	reached[word] = 1
	for (n = split(numbers[word], list, " "); n; n--) {
		wanted[list[n]] = 1
		rest = text[list[n]]
		# Not a member's name, nor a structure that is only pointed to.
		gsub(/(->|\.)[a-z_0-9]+|struct +[A-Za-z_0-9]+ +(__[a-z]+ +)?\*/, " ", rest)
		while (match(rest, /[A-Za-z_][A-Za-z0-9_]*/)) {
			word = substr(rest, RSTART, RLENGTH)
			rest = substr(rest, RSTART + RLENGTH)
			reach(word)
		}
	}
}

function head(n) {
	return substr(text[n], 1, index(text[n], "{") - 1)
}

function is_function(n) {
	return head(n) ~ /\) *\n*$/
}

END {
	for (n = split(roots, list, " "); n; n--)
		reach(list[n])
	for (n = 1; n <= count; n++)
		if (n in wanted && !is_function(n))
			print text[n]
	# What the kernel calls across files must stay a call.
	for (n = 1; n <= count; n++)
		if (n in wanted && is_function(n))
			print (head(n) ~ /^static/ ? "" : "noinline ") head(n) ";"
	for (n = 1; n <= count; n++)
		if (n in wanted && is_function(n))
			print text[n]
}
