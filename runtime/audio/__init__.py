"""Sound. What plays is game state (`system`); how it sounds is presentation (`voices`).

Nothing is imported here, so a game with no ears loads no decoder.
"""
