"""A scene's sky: its hour and weather, and the light that they give."""

from .light import SkyLight
from .weather import Weather, rain_of, weather_of

__all__ = ["SkyLight", "Weather", "rain_of", "weather_of"]
