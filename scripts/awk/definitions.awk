# SPDX-License-Identifier: GPL-2.0
# Splits C files into their definitions, without comments and "#if 0" blocks.
# Prints NAME, FILE, LINE, IFDEF and the text, with tabs between, for each line
# of a function, a structure or an initializer. IFDEF is 1 if the line depends
# on a conditional that began inside the definition.

FNR == 1 {
	in_comment = depth = level = dead = count = continued = 0
	name = ""
}

function without_comments(text,    out) {
	for (out = ""; text != ""; ) {
		if (in_comment) {
			if (!match(text, /\*\//))
				return out
			in_comment = 0
			out = out " "
		} else if (!match(text, /\/\*|\/\/|"([^"\\]|\\.)*"|'([^'\\]|\\.)*'/)) {
			return out text
		} else {
			out = out substr(text, 1, RSTART - 1)
			if (substr(text, RSTART, 2) == "//")
				return out
			if (substr(text, RSTART, 2) == "/*")
				in_comment = 1
			else
				out = out (substr(text, RSTART, 1) == "'" ? "0" : "\"\"")
		}
		text = substr(text, RSTART + RLENGTH)
	}
	return out
}

# Each branch of a conditional starts from the same depth of braces.
function directive(text) {
	if (text ~ /^if/) {
		depth_at[++level] = depth
		if (!dead && text ~ /^if[ \t(]+0[ \t)]*$/)
			dead = level
	} else if (text ~ /^el/) {
		depth = depth_at[level]
		if (dead == level)
			dead = 0
	} else if (text ~ /^endif/) {
		if (dead == level--)
			dead = 0
	}
}

# The name in what stands before an opening brace.
function name_of(head) {
	sub(/[{].*/, "", head)
	gsub(/__attribute__ *\(\(.*\)\)|__read_mostly/, "", head)
	sub(/[ \t]*[(=[].*/, "", head)
	sub(/[ \t]+$/, "", head)
	sub(/.*[^A-Za-z0-9_]/, "", head)
	return head
}

function keep(text) {
	lines[++count] = FILENAME "\t" FNR "\t" (depth && level > start_level) "\t" text
}

{
	sub(/\r$/, "")
	text = without_comments($0)
	gsub(/\t/, " ", text)
	if (continued || text ~ /^ *#/) {
		if (!continued) {
			sub(/^ *# */, "", text)
			directive(text)
			if (depth && !dead && keep_directives)
				keep("#" text)
		}
		continued = $0 ~ /\\$/
		next
	}
	if (dead || text !~ /[^ ]/)
		next

	if (!count)
		head = ""
	keep(text)
	if (!depth) {
		head = head " " text
		start_level = level
	}
	opened = gsub(/[{]/, "{", text)
	if (!depth && opened)
		name = name_of(head)
	depth += opened - gsub(/[}]/, "}", text)
	if (depth > 0 || (name == "" && text !~ /; *$/))
		next
	for (i = 1; name != "" && i <= count; i++)
		print name "\t" lines[i]
	name = ""
	count = depth = 0
}
