# SPDX-License-Identifier: GPL-2.0
# Reads the rows of tables/marks and then the output of definitions.awk. Prints
# MARK, VERDICT, FILE and LINE, with tabs between.

BEGIN {
	FS = "\t+"
	badness["not applicable"] = 1
	badness["cured"] = 2
	badness["unknown"] = 3
	badness["has it"] = 4
}

NR == FNR {
	if (NF == 2)
		lists[$1] = $2
	else
		rows[++row_count] = $0
	next
}

{
	gsub(/ |__QDISC_STATE_/, "", $5)
	n = ++line_count[$1]
	text[$1, n] = $5
	place[$1, n] = $2 "\t" $3
	ifdef[$1, n] = $4
}

# Joins the functions into body, and notes at which offset each line ends.
function join(names,    parts, count, i, n) {
	count = split(names, parts, "+")
	for (i = 1; i <= count; i++) {
		if (parts[i] in lists)
			join(lists[parts[i]])
		for (n = 1; n <= line_count[parts[i]]; n++) {
			body = body text[parts[i], n]
			ends[++joined] = length(body)
			key[joined] = parts[i] SUBSEP n
		}
	}
}

function line_at(offset,    n) {
	for (n = 1; ends[n] < offset; n++)
		;
	return key[n]
}

# "-" matches if there is no such function. Sets where, and conditional.
function source_matches(names, pattern) {
	body = ""
	joined = 0
	join(names)
	if (pattern == "-" || !joined)
		return pattern == "-" && !joined
	where = place[key[1]]
	if (pattern ~ /^!/)
		return body !~ substr(pattern, 2)
	if (!match(body, pattern))
		return 0
	where = place[line_at(RSTART)]
	conditional = ifdef[line_at(RSTART)] || ifdef[line_at(RSTART + RLENGTH - 1)]
	return 1
}

function marks_match(list,    terms, term, count) {
	for (count = split(list, terms, ","); count; count--) {
		split(terms[count], term, "=")
		if (!(term[1] in verdict) || verdict[term[1]] !~ "^(" term[2] ")$")
			return 0
		where = found_at[term[1]]
		conditional = conditional || under_ifdef[term[1]]
	}
	return 1
}

function decide(mark, names, pattern, result) {
	where = "-\t-"
	conditional = 0
	if (names == "=" ? !marks_match(pattern) : !source_matches(names, pattern))
		return
	# We do not know the configuration, so such a cure may not be built.
	verdict[mark] = conditional && result == "cured" ? "unknown" : result
	found_at[mark] = where
	under_ifdef[mark] = conditional
}

# Only a form that we know says anything about the faults.
function settle(mark,    form) {
	form = "form" in verdict ? verdict["form"] : "unknown"
	if (mark == "form" || form ~ /^(trylock|missed)$/)
		return 0
	verdict[mark] = form == "locked" && mark ~ /^[FN][0-9]/ ? "not applicable" : "unknown"
	found_at[mark] = "form" in found_at ? found_at["form"] : "-\t-"
	return 1
}

END {
	for (r = 1; r <= row_count; r++) {
		split(rows[r], row, /\t+/)
		if (!seen[row[1]]++)
			marks[++mark_count] = row[1]
		if (!(row[1] in verdict) && !settle(row[1]))
			decide(row[1], row[2], row[3], row[4])
	}
	for (m = 1; m <= mark_count; m++) {
		name = mark = marks[m]
		sub(/\/.*/, "", name)
		result = mark in verdict ? verdict[mark] : "unknown"
		if (!(name in worst))
			names[++name_count] = name
		else if (badness[result] <= badness[worst[name]])
			continue
		worst[name] = result
		worst_at[name] = mark in found_at ? found_at[mark] : "-\t-"
	}
	for (m = 1; m <= name_count; m++)
		print names[m] "\t" worst[names[m]] "\t" worst_at[names[m]]
}
