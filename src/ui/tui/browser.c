#include "ui/tui/browser.h"

#include "ui/tui/paint.h"

struct browser {
	const struct profile *profile;
	struct live live;
	struct terminal *terminal;
	VEC(struct screen *) screens;
	/* Keys that were pressed during long work. */
	u32_vec waiting_keys;
	char *message;
	bool message_is_error, quitting;
};

struct browser *browser__new(const struct profile *profile)
{
	return NEW(struct browser, .profile = profile);
}

struct browser *browser__new_live(struct feed *feed)
{
	struct browser *browser = NEW(struct browser, .live.feed = feed);
	struct profile *none;

	live__listen(&browser->live);
	live__advance(&browser->live, &none);
	browser->profile = browser->live.shown;
	return browser;
}

void browser__free(struct browser *browser)
{
	terminal__close(browser->terminal);
	while (browser->screens.len)
		browser__pop(browser);
	vec__free(&browser->screens);
	vec__free(&browser->waiting_keys);
	live__free(&browser->live);
	free(browser->message);
	free(browser);
}

bool browser__is_possible(void)
{
	OWNED(error__free) struct error *error = terminal__check();

	return !error;
}

void browser__push(struct browser *browser, struct screen *screen)
{
	screen->browser = browser;
	vec__push(&browser->screens, screen);
}

void browser__pop(struct browser *browser)
{
	struct screen *screen = browser->screens.at[--browser->screens.len];

	free(screen->search);
	screen->type->free(screen);
}

size_t browser__depth(const struct browser *browser)
{
	return browser->screens.len;
}

void browser__quit(struct browser *browser)
{
	browser->quitting = true;
}

const struct profile *browser__profile(const struct browser *browser)
{
	return browser->profile;
}

struct live *browser__live(struct browser *browser)
{
	return browser->live.feed ? &browser->live : NULL;
}

void browser__uses(struct browser *browser, const struct view *view)
{
	struct live *live = &browser->live;

	if (live->feed && dwarf_need__of(view) > live->need)
		feed__set_need(live->feed, live->need = dwarf_need__of(view));
}

struct terminal *browser__terminal(const struct browser *browser)
{
	return browser->terminal;
}

void browser__say(struct browser *browser, const char *format, ...)
{
	va_list arguments;

	free(browser->message);
	va_start(arguments, format);
	browser->message = alloc__vformat(format, arguments);
	va_end(arguments);
	browser->message_is_error = false;
}

bool browser__failed(struct browser *browser, struct error *error)
{
	if (!error)
		return false;
	browser__say(browser, "%s", error->message);
	browser->message_is_error = true;
	error__free(error);
	return true;
}

void browser__draw(struct browser *browser, struct line *bottom)
{
	paint_screen(browser->terminal, vec__last(&browser->screens),
		     (struct footer){ bottom, browser->message, browser->message_is_error,
				      browser__live(browser) });
}

static const struct action *action_for(const struct action *actions, int key)
{
	for (const struct action *action = actions; action->run; action++) {
		array__for_each(bound, action->keys) {
			if (*bound == key)
				return action;
		}
	}
	return NULL;
}

static const struct action *browser__action(const struct browser *browser, int key)
{
	return action_for(vec__last(&browser->screens)->type->actions, key)
		       ?: (browser->live.feed ? action_for(live_actions, key) : NULL)
				  ?: action_for(common_actions, key);
}

static void browser__press(struct browser *browser, int key)
{
	struct screen *screen = vec__last(&browser->screens);
	const struct action *action = browser__action(browser, key);

	free(TAKE(browser->message));
	screen->touched |= screen->list.len;
	if (action)
		action->run(screen);
	else
		browser__say(browser, "That key does nothing here; ? lists those that do");
}

/* PRESS_QUIT from when it is time to quit. */
static int browser__poll_key(struct browser *browser)
{
	int key = browser->quitting ? PRESS_QUIT : terminal__read(browser->terminal);

	if (browser->live.feed && !live__listen(&browser->live))
		key = PRESS_QUIT;
	browser->quitting = key == PRESS_QUIT;
	return key;
}

int browser__read_key(struct browser *browser)
{
	struct feed *feed = browser->live.feed;
	int key;

	if (browser->waiting_keys.len) {
		key = browser->waiting_keys.at[0];
		vec__remove(&browser->waiting_keys, 0, 1);
		return key;
	}

	const struct profile *waiting = browser->live.news.profile;
	key = browser__poll_key(browser);
	if (key == PRESS_NONE && waiting == browser->live.news.profile) {
		terminal__wait(browser->terminal, feed ? feed__descriptor(feed) : -1);
		key = browser__poll_key(browser);
	}
	return key == PRESS_RESIZE ? PRESS_NONE : key;
}

/* Work cannot be called off, but the user who quits gets the terminal back at once. */
bool browser__take_keys(struct browser *browser, bool may_move)
{
	bool moved = false;

	for (int key; browser->terminal && (key = browser__poll_key(browser)) != PRESS_NONE;) {
		bool next = !browser->waiting_keys.len;
		const struct action *action =
			next && may_move ? browser__action(browser, key) : NULL;

		browser->quitting |= next && key == 'Q';
		if (browser->quitting)
			terminal__close(TAKE(browser->terminal));
		else if (action && action->moves)
			browser__press(browser, key);
		else if (key != PRESS_RESIZE)
			vec__push(&browser->waiting_keys, key);
		moved = true;
	}
	return moved;
}

static void browser__refresh(struct browser *browser)
{
	OWNED(profile__free) struct profile *old = NULL;

	if (!live__advance(&browser->live, &old))
		return;
	browser->profile = browser->live.shown;
	browser->live.need = DWARF_UNUSED;
	vec__for_each(screen, &browser->screens) {
		if ((*screen)->type->refresh)
			(*screen)->type->refresh(*screen);
	}
	feed__set_need(browser->live.feed, browser->live.need);
}

struct error *browser__start(struct browser *browser)
{
	return browser->terminal || browser->quitting ? NULL : terminal__open(&browser->terminal);
}

struct error *browser__run(struct browser *browser)
{
	TRY(browser__start(browser));
	while (browser->screens.len && !browser->quitting) {
		browser__refresh(browser);
		browser__draw(browser, NULL);
		terminal__show(browser->terminal, NULL);

		int key = browser__read_key(browser);
		if (key != PRESS_NONE && !browser->quitting)
			browser__press(browser, key);
	}
	terminal__close(TAKE(browser->terminal));
	return NULL;
}
