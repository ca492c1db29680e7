# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash
# Prepare a git tree from Debian's kernel source, and print its path.
#
# usage: unstuck tree NAME [--source FILE | --update]
#        unstuck tree --list
#
# The tree is yours to work in: the other verbs, given NAME, do not look at it.
#
#   --source FILE   take the source from this .deb or tarball, from now on
#   --update        take the version that Debian's suite has today
#   --list          show the names, and what each is made of

option() {
	case $1 in
	--source)
		check_file "$1" "$2"
		file=$(realpath -- "$2")
		;;
	--update) update=1 ;;
	--list)
		table scripts/tables/trees |
			awk '{ printf "%-22s %s", $1, $2
				for (i = 3; i <= NF; i++) printf " + %s", $i
				print "" }'
		exit 0
		;;
	operand)
		[[ -z $name ]] || bad_argument "$2"
		name=$2
		;;
	esac
}

# The scratch clone, with its files, is the tree.
check_out() {
	need_space 2000
	step "checking out $name" scratch -c checkout.workers=0 reset -q --hard
	mv -T "$WORK/scratch" "$1"
}

main() {
	local name='' file='' update='' base suite commit path

	parse_arguments --source '--update --list' "$@"
	[[ $name ]] || die "tree: which one? ($(keys scripts/tables/trees))"
	is_tree_name "$name" ||
		die "no tree is called '$name' ($(keys scripts/tables/trees))"
	[[ -z $file || -z $update ]] || die "give --source or --update, not both"

	need source
	cache_open
	read -r base suite < <(debian_base "$name")
	[[ -z $file ]] || debian_use "$base" "$file"
	[[ -z $update ]] || debian_update "$base" "$suite"
	source_open "$name"
	heading "$SOURCE_ORIGIN"
	commit=$(scratch rev-parse HEAD)
	path=$CACHE/trees/$name-${commit:0:12}
	cached "$path" check_out
	if [[ $(our_git -C "$path" rev-parse HEAD) != "$commit" ]]; then
		say "   note: HEAD has moved since this tree was made; remove it to get a fresh one"
	fi
	echo "$path"
}
