"""A length of time is written as a clock shows it."""


def clock_face(seconds: float, hours: bool = True) -> str:
    minutes, rest = divmod(max(round(seconds), 0), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if hours else f"{minutes}:{rest:02}"
