"""The DVC project: settings, presets and the guard around each stage."""
