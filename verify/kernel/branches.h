/* SPDX-License-Identifier: GPL-2.0 */
/* The tree's code notes which ways it goes, as the kernel does with
 * CONFIG_PROFILE_ALL_BRANCHES. That takes only a store, because a call would
 * keep the compiler from moving the code's own accesses.
 */

#define mark_way(name) ({						\
	static struct branch _b						\
		__attribute((used, aligned(8), section("branches"))) =	\
		{ __FILE__, __func__, name, __LINE__ };			\
	_b.taken = true;						\
})
#define mark_truth(...) \
	((__VA_ARGS__) ? (mark_way("true"), true) : (mark_way("false"), false))

#define mark_entry()		mark_way("entered")
#define marked_if(...)		if (mark_truth(__VA_ARGS__))
#define marked_while(...)	while (mark_truth(__VA_ARGS__))
#define marked_for(...)		for (__VA_ARGS__) if (!mark_way("true")) {} else
