/* A key press is a character, or one of these. */
#pragma once

#define CONTROL(letter) ((letter)&0x1f)

enum {
	PRESS_NONE,
	PRESS_TAB = '\t',
	PRESS_ENTER = '\n',
	PRESS_ESCAPE = 0x1b,
	/* Past the last character. */
	PRESS_UP = 0x110000,
	PRESS_DOWN,
	PRESS_LEFT,
	PRESS_RIGHT,
	PRESS_PAGE_UP,
	PRESS_PAGE_DOWN,
	PRESS_HOME,
	PRESS_END,
	PRESS_BACK_TAB,
	PRESS_BACKSPACE,
	PRESS_DELETE,
	PRESS_F1,
	PRESS_WHEEL_UP,
	PRESS_WHEEL_DOWN,
	/* It is time to quit: Ctrl-C, a signal, or the terminal has gone. */
	PRESS_QUIT,
	/* No key: the size has changed. */
	PRESS_RESIZE,
};
