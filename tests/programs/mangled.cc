// A method of a template, called from a function in an unnamed namespace.
#include "spin.h"

namespace shapes
{
template <typename T, int N> struct Grid {
	NOINLINE void fill(long milliseconds)
	{
		SPIN(milliseconds);
	}
};
} // namespace shapes

namespace
{
NOINLINE void draw(long milliseconds)
{
	shapes::Grid<double, 3>().fill(milliseconds);
}
} // namespace

int main(int argc, char **)
{
	draw(100 * argc);
}
