"""Measures Coppice beside other tools. Every time and every cap is in CPU seconds, so load matters little."""
