/* SPDX-License-Identifier: GPL-2.0 */
/* spin's view of the machine: a state is its hash, and has up to 24 moves. The
 * last option is tried once all others have been, and ends the search.
 */
c_decl {
\#include "spin.h"
}

c_track "&spin_hash" "sizeof(spin_hash)" "Matched"
c_track "&spin_at" "sizeof(spin_at)" "UnMatched"

#define MOVE(n)	:: d_step { c_expr { spin_at.moves > n }; c_code { spin_move(n); } }

active proctype machine()
{
end:	do
	MOVE(0) MOVE(1) MOVE(2) MOVE(3) MOVE(4) MOVE(5)
	MOVE(6) MOVE(7) MOVE(8) MOVE(9) MOVE(10) MOVE(11)
	MOVE(12) MOVE(13) MOVE(14) MOVE(15) MOVE(16) MOVE(17)
	MOVE(18) MOVE(19) MOVE(20) MOVE(21) MOVE(22) MOVE(23)
	:: d_step { c_expr { !spin_at.depth }; c_code { spin_finish(nstates); } }
	od
}
