"""Runs a bot, behind the Backend protocol: in this process, or in a confined one."""
