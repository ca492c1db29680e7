# SPDX-License-Identifier: GPL-2.0
# netdev wants a function's variables longest line first. Prints those in a
# patch that are out of order, unless one needs the one before it.

/^\+\+\+ / {
	is_c = $2 ~ /\.[ch]$/
}

!is_c || /^-/ {
	next
}

{
	added = /^\+/
	line = substr($0, 2)
}

line == "{" {
	in_list = 1
	last = ""
	next
}

line !~ /^\t[a-z_][a-z_0-9 ]* \**[a-z_][^(=]*(=.*)?;$/ || line ~ /^\t(return|goto) / {
	in_list = 0
}

in_list {
	name = last
	sub(/ *[=;[,].*/, "", name)
	sub(/.*[ *]/, "", name)
	if (last != "" && length(line) > length(last) && (added || last_added) &&
	    line !~ "=.*[^a-z_]" name "[^a-z_]")
		print FILENAME ": not longest line first:" line
	last = line
	last_added = added
}
