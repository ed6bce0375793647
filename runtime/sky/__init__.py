"""A scene's sky: its hour and weather, and the light that they give."""

from .weather import Weather, rain_of, weather_of

__all__ = ["Weather", "rain_of", "weather_of"]
