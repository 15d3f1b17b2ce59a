// Spends 300 ms throwing exceptions through two frames.
#include <stdexcept>

#include "spin.h"

NOINLINE void thrower()
{
	throw std::runtime_error("thrown");
}

NOINLINE void passer()
{
	std::string cleaned_up(100, 'x');

	thrower();
}

int main()
{
	FOR_CPU_TIME(cpu_microseconds, 300)
	{
		for (int i = 0; i < 200; i++) {
			try {
				passer();
			} catch (const std::exception &) {
			}
		}
	}
}
