# SPDX-License-Identifier: GPL-2.0
project = "unstuck"
highlight_language = "none"
