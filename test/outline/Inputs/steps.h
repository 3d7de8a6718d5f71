STEP(3)
if (x < 0)
  return x;
STEP(7)
