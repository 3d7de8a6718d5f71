/* A third, rounded each way. */
#include "test.h"
#define UP 0x1.5555555555556p-2
#define NEAR 0x1.5555555555555p-2
#define IS_NEAREST() EXPECT(fegetround() == FE_TONEAREST)
