/*
 * usage: maze [-f FRAMES] [-r ROOMS] [-p PATHS] [-t THREADS] [-c CHILDREN] [-g] SECONDS
 *
 * For so many seconds of CPU time, takes seeded random paths through ROOMS functions, each of which
 * calls one of four others, and stays a while at the end. A stack has FRAMES frame pointers.
 * -p repeats so many paths, where otherwise each is new. -t and -c share the time out among threads
 * or processes, which run in turn and all live to the end. -g watches the clock at the end of each
 * path, and prints the percentage of the time that went to interrupts, and their number.
 */
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"

#define ROOMS 512
#define DOORS 4
/* wander, main and its caller. */
#define FIRST_FRAMES 3
#define STAY_TURNS 30000
#define WATCH_TIME (100 * MICROSECOND)
/* A shorter gap is the loop itself. In a longer one, another task or the host had the CPU. */
#define SHORTEST_GAP (MICROSECOND / 2)
#define LONGEST_GAP (100 * MICROSECOND)
#define THREAD_STACK_SIZE ((size_t)256 << 10)
#define NOINLINE __attribute__((noinline))

struct maze {
	u64 frames, rooms, paths, threads, children;
	bool watches;
	u64 time_each;
	u64 watched, lost, gaps;
	sem_t *turn_over;
};

typedef u64 room_fn(struct maze *maze, u64 dice, u64 left);
static room_fn *const rooms[ROOMS];

static inline u64 roll(u64 dice)
{
	return dice * 6364136223846793005 + 1442695040888963407;
}

static NOINLINE void watch(struct maze *maze)
{
	u64 start = clock__now(), last = start;

	while (last < start + WATCH_TIME) {
		u64 gap = clock__now() - last;

		last += gap;
		if (gap > LONGEST_GAP)
			return;
		maze->watched += gap;
		maze->lost += gap > SHORTEST_GAP ? gap : 0;
		maze->gaps += gap > SHORTEST_GAP;
	}
}

/* NUMBER is octal. A path ends in a room with few ones in its number, so those are hot. */
#define ROOM(number)                                                                           \
	static NOINLINE u64 room_##number(struct maze *maze, u64 dice, u64 left)               \
	{                                                                                      \
		dice = roll(dice);                                                             \
		if (left > 1) {                                                                \
			u64 next = left > 2 ? (number)*37UL + (dice >> 40) % DOORS * 61 + left \
					    : dice >> 30 & dice >> 45;                         \
			return rooms[next % maze->rooms](maze, dice, left - 1) * 3 + (number); \
		}                                                                              \
		if (maze->watches)                                                             \
			watch(maze);                                                           \
		else                                                                           \
			for (volatile int i = 0; i < STAY_TURNS; i++)                          \
				continue;                                                      \
		return dice;                                                                   \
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

static NOINLINE void wander(struct maze *maze)
{
	for (u64 path = 0; clock__read(CLOCK_THREAD_CPUTIME_ID) < maze->time_each;) {
		for (int i = 0; i < 16; i++, path++) {
			u64 seed = roll(path % maze->paths);

			/* The start is random too, since every bit of a path counts among few
			 * rooms. */
			seed = roll(seed ^ seed >> 29);
			rooms[(seed >> 50) % maze->rooms](maze, seed, maze->frames - FIRST_FRAMES);
		}
	}
}

static void *take_turn(void *maze)
{
	wander(maze);
	sem_post(((struct maze *)maze)->turn_over);
	pause();
	return NULL;
}

static bool start_threads(struct maze *maze)
{
	pthread_attr_t small_stack;
	pthread_t thread;

	pthread_attr_init(&small_stack);
	pthread_attr_setstacksize(&small_stack, THREAD_STACK_SIZE);
	for (u64 i = 0; i < maze->threads; i++) {
		if (pthread_create(&thread, &small_stack, take_turn, maze) ||
		    sem_wait(maze->turn_over))
			return false;
	}
	return true;
}

/* A child lives until the pipe is closed. */
static bool run_children(struct maze *maze)
{
	int life[2];
	char byte;

	if (pipe(life))
		return false;
	for (u64 i = 0; i < maze->children; i++) {
		pid_t child = fork();

		if (!child) {
			close(life[1]);
			wander(maze);
			sem_post(maze->turn_over);
			_exit(read(life[0], &byte, 1) != 0);
		}
		if (child < 0 || sem_wait(maze->turn_over))
			return false;
	}
	close(life[1]);
	while (wait(NULL) > 0)
		continue;
	return true;
}

static bool parse(struct maze *maze, int argc, char **argv)
{
	for (int option; (option = getopt(argc, argv, "f:r:p:t:c:g")) != -1;) {
		u64 *number = option == 'f'   ? &maze->frames
			      : option == 'r' ? &maze->rooms
			      : option == 'p' ? &maze->paths
			      : option == 't' ? &maze->threads
			      : option == 'c' ? &maze->children
					      : NULL;

		if (number)
			*number = strtoull(optarg, NULL, 10);
		else if (option == 'g')
			maze->watches = true;
		else
			return false;
	}
	if (optind != argc - 1)
		return false;
	maze->time_each =
		(u64)(strtod(argv[optind], NULL) * SECOND) / MAX(maze->threads + maze->children, 1);
	return maze->frames > FIRST_FRAMES && maze->rooms && maze->rooms <= ROOMS && maze->paths;
}

int main(int argc, char **argv)
{
	struct maze maze = { .frames = 25, .rooms = ROOMS, .paths = UINT64_MAX };

	maze.turn_over = mmap(NULL, sizeof(sem_t), PROT_READ | PROT_WRITE,
			      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	if (!parse(&maze, argc, argv) || maze.turn_over == MAP_FAILED ||
	    sem_init(maze.turn_over, true, 0))
		return 2;
	if (maze.threads || maze.children)
		return !(run_children(&maze) && start_threads(&maze));
	wander(&maze);
	if (maze.watches)
		printf("%f %llu\n", 100.0 * (double)maze.lost / (double)maze.watched,
		       (unsigned long long)maze.gaps);
	return 0;
}
