"""Several people with one word: comparing their meanings, and agreeing on one."""
