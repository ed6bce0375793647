"""The tool of audio graphs: meters, waveform and spectrum, of the game or of an audition."""
