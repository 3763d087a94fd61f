"""The backend that gives a bot a process of its own. Only this touches the operating system."""
