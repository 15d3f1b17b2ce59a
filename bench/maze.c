/* usage: maze SECONDS. Wanders through 512 functions, each of which calls one of four others. */
#include <stdint.h>
#include <stdlib.h>
#include <time.h>

#define ROOMS 512
#define DOORS 4
#define DEPTH 28

typedef uint64_t room_fn(uint64_t dice, int depth);
static room_fn *const rooms[ROOMS];

static inline uint64_t roll(uint64_t dice)
{
	return dice * 6364136223846793005 + 1442695040888963407;
}

/* NUMBER is octal. A path ends in a room with few ones in its number, so those are hot. */
#define ROOM(number)                                                                        \
	__attribute__((noinline)) static uint64_t room_##number(uint64_t dice, int depth)   \
	{                                                                                   \
		dice = roll(dice);                                                          \
		if (!depth) {                                                               \
			for (volatile int i = 0; i < 1000; i++)                             \
				continue;                                                   \
			return dice;                                                        \
		}                                                                           \
		uint64_t next = depth > 1 ? (number)*37 + (dice >> 40) % DOORS * 61 + depth \
					  : dice >> 30 & dice >> 45;                        \
		return rooms[next % ROOMS](dice, depth - 1) + (number);                     \
	}
#define NAME(number) room_##number,

#define EIGHT(f, n) f(n##0) f(n##1) f(n##2) f(n##3) f(n##4) f(n##5) f(n##6) f(n##7)
#define SIXTY_FOUR(f, n) \
	EIGHT(f, n##0)   \
	EIGHT(f, n##1)   \
	EIGHT(f, n##2) EIGHT(f, n##3) EIGHT(f, n##4) EIGHT(f, n##5) EIGHT(f, n##6) EIGHT(f, n##7)
#define ALL(f)            \
	SIXTY_FOUR(f, 00) \
	SIXTY_FOUR(f, 01) \
	SIXTY_FOUR(f, 02) \
	SIXTY_FOUR(f, 03) SIXTY_FOUR(f, 04) SIXTY_FOUR(f, 05) SIXTY_FOUR(f, 06) SIXTY_FOUR(f, 07)

ALL(ROOM)
static room_fn *const rooms[ROOMS] = { ALL(NAME) };

int main(int argc, char **argv)
{
	double seconds = argc > 1 ? strtod(argv[1], NULL) : 1;
	uint64_t dice = 1;

	while ((double)clock() / CLOCKS_PER_SEC < seconds) {
		for (int i = 0; i < 1000; i++)
			dice = rooms[0](dice, DEPTH);
	}
	return !dice;
}
