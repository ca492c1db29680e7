# SPDX-License-Identifier: GPL-2.0
# shellcheck shell=bash disable=SC2034,SC2154 # shared with qdisc_matrix.sh
#
# Puts the qdiscs of the table on $dev. Each gets a new handle, so that tc
# replaces a qdisc of the same kind and does not just change it.

# plan PARENT KIND [CHILD...]: adds tc commands to $batch.
plan()
{
	local row kind child options more handle where id ids=()

	for row in "${QDISCS[@]}"; do
		[[ $row != "$2"[[:blank:]]* ]] || break
	done
	read -r -d '' kind child options <<<"$row"
	IFS='|' read -r options more <<<"${options//+([[:space:]])/ }"
	printf -v handle %x: $((++handles))
	where="dev $dev $1 handle $handle"
	batch+=("qdisc replace $where $kind $options")

	case $child in
	-) [[ ! $more ]] || batch+=("qdisc change $where $kind$more") ;;
	queues)
		for ((id = 1; id <= queues; id++)); do
			printf -v 'ids[id]' %s%x "$handle" "$id"
		done
		;;
	class)
		ids=("${handle}1") where="dev $dev parent $handle"
		batch+=("class add $where classid ${handle}1 $kind$more"
			"filter add $where matchall classid ${handle}1")
		;;
	*) ids=("$handle$child") ;;
	esac

	[[ $1 != root ]] || classes=("${ids[@]}")
	for id in "${ids[@]}"; do
		(($# < 3)) || plan "parent $id" "${@:3}"
	done
}

run_batch()
{
	log+=("${batch[@]/#/tc }")
	output=$(printf '%s\n' "${batch[@]}" | tc -batch - 2>&1) && return
	output=${output%$'\n'Command failed*}
	lacks "$kinds: ${output//$'\n'/ }"
}

# stack KIND [CHILD...]: replaces the root.
stack()
{
	local batch=()

	kinds=$* txtime=
	[[ $kinds != *etf* ]] || txtime=txtime
	plan root "$@"
	run_batch
}

# For a qdisc that the kernel may lack, although the case has begun.
try_stack()
{
	begun='' stack "$@"
}

# The last case must have no part in this one.
first_stack()
{
	[[ ! $kinds ]] || tc qdisc del dev "$dev" root
	handles=0
	stack "$@"
}

# graft KIND: replaces each child of the root.
graft()
{
	local batch=() id

	for id in "${classes[@]}"; do
		plan "parent $id" "$1"
	done
	run_batch
}
