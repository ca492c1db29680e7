# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Make tables, plots and a block for a cover letter from stored results.
#
# usage: unstuck report FILE... [--base NAME] [--output DIR]
#                       [--column NAME|N] [--decimal .|,]
#
# A FILE from 'unstuck bench' is reported by itself. Any other is a column or a
# CSV of samples, and several of those are compared.
#
#   --base NAME     the kernel or file that ratios are to; the first by default
#   --output DIR    for the plots and cover.txt; NAME-report here by default
#   --column NAME   where the samples are, if several columns hold numbers
#   --decimal ,     the decimal sign, if the numbers do not tell

MAX_MEGABYTES=16

option() {
	case $1 in
	--base) base=$2 ;;
	--output) output=$2 ;;
	--column) column=$2 ;;
	--decimal)
		[[ $2 == [.,] ]] || die "--decimal takes . or , and not '$2'"
		decimal=$2
		;;
	operand)
		[[ -r $2 && ! -d $2 ]] || die "cannot read the file '$2'"
		files+=("$2")
		;;
	esac
}

# plain_text FILE COPY: in UTF-8, with newlines, and with plain blanks.
plain_text() {
	local encoding=UTF-8

	head -c "$((MAX_MEGABYTES << 20 | 1))" -- "$1" >"$WORK/raw"
	(($(stat -c %s "$WORK/raw") <= MAX_MEGABYTES << 20)) ||
		die "'$1' is larger than $MAX_MEGABYTES MB"
	case $(head -c 2 "$WORK/raw" | od -An -tx1) in
	' ff fe' | ' fe ff') encoding=UTF-16 ;;
	' '??' 00') encoding=UTF-16LE ;;
	esac
	iconv -f "$encoding" -t UTF-8 "$WORK/raw" >"$2" 2>/dev/null ||
		iconv -f ISO-8859-1 -t UTF-8 "$WORK/raw" >"$2"
	! grep -qaP '\x00' "$2" || die "'$1' is not text: save it as CSV"
	sed -i -e '1s/^\xef\xbb\xbf//' -e 's/\r$//' -e 's/\r/\n/g' -e 's/\x1a$//' \
		-e 's/\xc2\xa0\|\xe2\x80[\xaf\x89]/ /g' -e "s/\xe2\x80\x99/'/g" "$2"
}

# report_run FILE COPY
report_run() {
	local name=${1##*/} to script

	to=${name%.*}-report
	[[ -z $output ]] || to=$output${several:+/$to}
	rm -rf "$WORK/plots"
	mkdir "$WORK/plots"
	"$PROGRAMS/report" "$WORK/plots" "$base" '' '' "$1" "$2"
	for script in "$WORK"/plots/*.gp; do
		[[ -e $script ]] || continue
		gnuplot <"$script" >"${script%.gp}.svg" 2>"$WORK/gnuplot.log" ||
			die "gnuplot cannot draw ${script##*/}: $(tail -n 2 "$WORK/gnuplot.log" | sed -n 1p)"
		rm "$script"
	done
	{ mkdir -p -- "$to" && cp -- "$WORK"/plots/* "$to"; } 2>/dev/null ||
		die "cannot write to '$to': give --output"
	printf '\nFor a cover letter:\n\n'
	cat "$WORK/plots/cover.txt"
	say "   the plots and cover.txt are in $to"
}

main() {
	local files=() base='' output='' column='' decimal='' runs=() columns=() several='' i

	parse_arguments '--base --output --column --decimal' '' "$@"
	((${#files[@]})) || die "report: which file? (see 'unstuck report --help')"
	cache_open
	for i in "${!files[@]}"; do
		plain_text "${files[i]}" "$WORK/$i"
		if [[ $(sed -n '/[^ ]/{p;q}' "$WORK/$i") =~ ^\ *unstuck-bench ]]; then
			runs+=("$i")
		else
			columns+=("${files[i]}" "$WORK/$i")
		fi
	done
	need compile report
	programs_build gcc report

	((${#runs[@]} < 2)) || several=1
	for i in "${runs[@]}"; do
		report_run "${files[i]}" "$WORK/$i"
	done
	((!${#columns[@]})) || "$PROGRAMS/report" '' "$base" "$column" "$decimal" "${columns[@]}"
}
