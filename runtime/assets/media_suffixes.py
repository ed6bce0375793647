"""The files that are read bit by bit, and so stream from a pack. Ports give them `form="media"`."""

RECORDED_SUFFIXES = ".flac", ".mp3", ".ogg", ".wav"
MIDI_SUFFIXES = ".kar", ".mid", ".midi", ".rmi"
SOUND_SUFFIXES = *RECORDED_SUFFIXES, *MIDI_SUFFIXES
VIDEO_SUFFIXES = ".avi", ".mkv", ".mov", ".mp4", ".ogv", ".webm"
FONT_SUFFIXES = ".otf", ".ttc", ".ttf"
SOUNDFONT_SUFFIXES = ".sf2", ".sf3"
MEDIA_SUFFIXES = *SOUND_SUFFIXES, *VIDEO_SUFFIXES, *FONT_SUFFIXES, *SOUNDFONT_SUFFIXES
