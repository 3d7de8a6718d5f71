static const struct {
  double gain;
} presets[] = {{2}};
