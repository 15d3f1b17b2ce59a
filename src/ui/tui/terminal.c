#include "ui/tui/terminal.h"

#define NCURSES_NOMACROS
#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <poll.h>
#include <signal.h>
#include <term.h>
#include <termios.h>
#include <unistd.h>
#include <wchar.h>

#define DEFAULT_COLOUR (-1)
/* How long the rest of an escape sequence may take to arrive. */
#define ESCAPE_MILLISECONDS 25
/* A change of size that comes just before the wait does not interrupt it. */
#define LONGEST_WAIT_MILLISECONDS 1000

struct terminal {
	SCREEN *screen;
	/* Not standard input, which may have brought the profile. */
	FILE *keyboard;
	bool colour;
};

static const struct look {
	short foreground, background;
	attr_t with_colour, without;
} looks[STYLES] = {
	[STYLE_PLAIN] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_NORMAL, A_NORMAL },
	[STYLE_DIM] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_DIM, A_DIM },
	[STYLE_BOLD] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_BOLD, A_BOLD },
	[STYLE_WARM] = { COLOR_GREEN, DEFAULT_COLOUR, A_NORMAL, A_NORMAL },
	[STYLE_HOT] = { COLOR_RED, DEFAULT_COLOUR, A_NORMAL, A_BOLD },
	[STYLE_ACCENT] = { COLOR_CYAN, DEFAULT_COLOUR, A_NORMAL, A_NORMAL },
	[STYLE_WARNING] = { COLOR_MAGENTA, DEFAULT_COLOUR, A_BOLD, A_BOLD },
	[STYLE_BAR] = { COLOR_WHITE, COLOR_BLUE, A_BOLD, A_BOLD | A_UNDERLINE },
	[STYLE_SELECTED] = { DEFAULT_COLOUR, DEFAULT_COLOUR, A_REVERSE, A_REVERSE },
	[STYLE_MATCH] = { COLOR_WHITE, COLOR_MAGENTA, A_BOLD, A_BOLD | A_UNDERLINE },
	[STYLE_FLAME] = { COLOR_BLACK, COLOR_YELLOW, A_NORMAL, A_NORMAL },
	[STYLE_FLAME_OTHER] = { COLOR_BLACK, COLOR_GREEN, A_NORMAL, A_NORMAL },
	[STYLE_FLAME_KERNEL] = { COLOR_BLACK, COLOR_RED, A_NORMAL, A_NORMAL },
	[STYLE_FLAME_INLINED] = { COLOR_BLACK, COLOR_CYAN, A_NORMAL, A_NORMAL },
};

/* `code` is what ncurses calls the key, where that is not a character. */
static const struct named_key {
	int key, code;
	const char *name;
} named_keys[] = {
	{ PRESS_UP, KEY_UP, "Up" },
	{ PRESS_DOWN, KEY_DOWN, "Down" },
	{ PRESS_LEFT, KEY_LEFT, "Left" },
	{ PRESS_RIGHT, KEY_RIGHT, "Right" },
	{ PRESS_PAGE_UP, KEY_PPAGE, "PgUp" },
	{ PRESS_PAGE_DOWN, KEY_NPAGE, "PgDn" },
	{ PRESS_HOME, KEY_HOME, "Home" },
	{ PRESS_END, KEY_END, "End" },
	{ PRESS_BACK_TAB, KEY_BTAB, "Shift-Tab" },
	{ PRESS_BACKSPACE, KEY_BACKSPACE, "Backspace" },
	{ PRESS_DELETE, KEY_DC, "Delete" },
	{ PRESS_F1, KEY_F(1), "F1" },
	{ PRESS_ENTER, KEY_ENTER, "Enter" },
	{ PRESS_RESIZE, KEY_RESIZE, "" },
	{ PRESS_TAB, 0, "Tab" },
	{ PRESS_ESCAPE, 0, "Esc" },
	{ ' ', 0, "Space" },
	{ PRESS_WHEEL_UP, 0, "Wheel up" },
	{ PRESS_WHEEL_DOWN, 0, "Wheel down" },
};

static const int fatal_signals[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGUSR1,
				     SIGUSR2, SIGALRM, SIGPIPE, SIGXCPU, SIGXFSZ,
				     SIGABRT, SIGSEGV, SIGBUS,	SIGILL,	 SIGFPE };

struct error *terminal__check(void)
{
	int status;

	if (!isatty(STDOUT_FILENO))
		return error__usage("the browser needs a terminal; for text, use --stdio");

	bool known = setupterm(NULL, STDOUT_FILENO, &status) == OK;
	bool able = known && tigetstr("cup");
	if (known)
		del_curterm(cur_term);
	return able ? NULL
		    : error__new("the browser cannot draw on a terminal of type '%s'; set TERM, "
				 "or use --stdio",
				 getenv("TERM") ?: "");
}

static void restore(void)
{
	if (stdscr && !isendwin())
		endwin();
}

/* Not safe in a handler, but what ncurses' own does too: the process ends here anyway. */
static void restore_and_die(int number)
{
	restore();
	raise(number);
}

/* Leaves alone the signals that are ignored, or that something else handles. */
static void replace_handlers(sighandler_t old, sighandler_t new)
{
	array__for_each(number, fatal_signals) {
		struct sigaction action;

		if (!sigaction(*number, NULL, &action) && action.sa_handler == old)
			sigaction(
				*number,
				&(struct sigaction){ .sa_handler = new, .sa_flags = SA_RESETHAND },
				NULL);
	}
}

static void terminal__choose_colours(struct terminal *terminal)
{
	terminal->colour = !*(getenv("NO_COLOR") ?: "") && has_colors() && start_color() == OK &&
			   use_default_colors() == OK;
	for (short style = 1; terminal->colour && style < STYLES; style++)
		init_pair(style, looks[style].foreground, looks[style].background);
}

/* Ctrl-C is to quit in good order. Raw mode would do that too, but take Ctrl-Z with it. */
static void take_interrupt_key(int fd)
{
	struct termios modes;

	if (tcgetattr(fd, &modes))
		return;
	modes.c_cc[VINTR] = _POSIX_VDISABLE;
	tcsetattr(fd, TCSANOW, &modes);
	def_prog_mode();
}

struct error *terminal__open(struct terminal **result)
{
	TRY(terminal__check());

	OWNED(terminal__close) struct terminal *terminal = NEW(struct terminal);
	terminal->keyboard = fopen(ttyname(STDOUT_FILENO) ?: "", "re") ?: fopen("/dev/tty", "re");
	if (!terminal->keyboard)
		return error__new("cannot read keys from the terminal: %m; use --stdio");
	replace_handlers(SIG_DFL, restore_and_die);
	atexit(restore);
	terminal->screen = alloc__check(newterm(NULL, stdout, terminal->keyboard));
	cbreak();
	noecho();
	take_interrupt_key(fileno(terminal->keyboard));
	keypad(stdscr, true);
	nodelay(stdscr, true);
	typeahead(-1);
	set_escdelay(ESCAPE_MILLISECONDS);
	mousemask(BUTTON4_PRESSED | BUTTON5_PRESSED, NULL);
	mouseinterval(0);
	terminal__choose_colours(terminal);
	*result = TAKE(terminal);
	return NULL;
}

void terminal__close(struct terminal *terminal)
{
	if (!terminal)
		return;
	restore();
	replace_handlers(restore_and_die, SIG_DFL);
	if (terminal->screen)
		delscreen(terminal->screen);
	if (terminal->keyboard)
		fclose(terminal->keyboard);
	free(terminal);
}

struct place terminal__size(const struct terminal *terminal __unused_arg)
{
	return (struct place){ LINES, COLS };
}

void terminal__erase(struct terminal *terminal __unused_arg)
{
	werase(stdscr);
}

static void terminal__use(const struct terminal *terminal, enum style style)
{
	if (terminal->colour)
		wattr_set(stdscr, looks[style].with_colour, style, NULL);
	else
		wattr_set(stdscr, looks[style].without, 0, NULL);
}

void terminal__paint(struct terminal *terminal, struct place place, struct line *line, size_t skip)
{
	const char *text = line__string(line);
	size_t room = COLS - MIN(place.column, (size_t)COLS), column = 0;
	size_t dots = line->used > skip + room ? MIN(room, 2) : 0, end = skip + room - dots;

	if (wmove(stdscr, place.row, place.column) == ERR)
		return;
	for (size_t at = 0; at < line->bytes.len && column < end;) {
		wchar_t character;
		size_t bytes = mbrtowc(&character, text + at, MB_CUR_MAX, &(mbstate_t){ 0 });

		if ((ssize_t)bytes <= 0)
			break;

		size_t next = column + wcwidth(character);
		terminal__use(terminal, line->styles.at[at]);
		if (column >= skip && next <= end && next > skip)
			waddnwstr(stdscr, &character, 1);
		/* A wide character is cut in two by an edge. */
		else if (next > skip)
			waddch(stdscr, ' ');
		column = next;
		at += bytes;
	}
	waddnstr(stdscr, "..", dots);
}

void terminal__show(struct terminal *terminal __unused_arg, const struct place *cursor)
{
	curs_set(cursor != NULL);
	if (cursor)
		wmove(stdscr, cursor->row, cursor->column);
	wrefresh(stdscr);
}

void terminal__distrust(struct terminal *terminal __unused_arg)
{
	clearok(curscr, true);
}

static int key_of_code(int code)
{
	MEVENT mouse;

	if (code == KEY_MOUSE && getmouse(&mouse) == OK)
		return mouse.bstate & BUTTON4_PRESSED	? PRESS_WHEEL_UP
		       : mouse.bstate & BUTTON5_PRESSED ? PRESS_WHEEL_DOWN
							: PRESS_NONE;
	array__for_each(named, named_keys) {
		if (named->code == code)
			return named->key;
	}
	return PRESS_NONE;
}

/*
 * After an Esc: takes the rest of a control sequence that the terminal's description lacks, so that
 * its bytes are not taken for keys. A terminal may well report the wheel in a way that it lacks.
 */
static int read_sequence(void)
{
	char sequence[32] = "";
	size_t length = 0;
	int byte = wgetch(stdscr);

	if (byte != '[') {
		if (byte != ERR)
			ungetch(byte);
		return PRESS_ESCAPE;
	}
	while (length + 1 < sizeof(sequence) && (byte = wgetch(stdscr)) >= ' ' && byte < '@')
		sequence[length++] = byte;
	if (!strncmp(sequence, "<64;", 4))
		return PRESS_WHEEL_UP;
	return strncmp(sequence, "<65;", 4) ? PRESS_NONE : PRESS_WHEEL_DOWN;
}

int terminal__read(struct terminal *terminal)
{
	struct pollfd keyboard = { fileno(terminal->keyboard) };
	wint_t character;
	int kind;

	while ((kind = wget_wch(stdscr, &character)) != ERR) {
		int key = kind == KEY_CODE_YES ? key_of_code(character) : (int)character;

		if (key == PRESS_ESCAPE)
			key = read_sequence();
		if (key == CONTROL('C'))
			return PRESS_QUIT;
		if (key != PRESS_NONE)
			return key == '\x7f' || key == '\b' ? PRESS_BACKSPACE : key;
	}
	return poll(&keyboard, 1, 0) > 0 ? PRESS_QUIT : PRESS_NONE;
}

void terminal__wait(struct terminal *terminal, int other)
{
	struct pollfd ready[] = { { fileno(terminal->keyboard), POLLIN }, { other, POLLIN } };

	poll(ready, ARRAY_SIZE(ready), LONGEST_WAIT_MILLISECONDS);
}

const char *key__name(int key, char buffer[static 8])
{
	array__for_each(named, named_keys) {
		if (named->key == key)
			return named->name;
	}
	snprintf(buffer, 8, "%s%c", key < ' ' ? "Ctrl-" : "", key < ' ' ? key + '@' : key);
	return buffer;
}
