"""This package grades each kind of answer, and finds the mistake behind a wrong one."""
