#include "ui/tui/annotate_screen.h"

struct error *annotate_screen__open(struct browser *browser, const struct view *view __unused_arg,
				    event_id event __unused_arg, symbol_id symbol,
				    struct finder *finder __unused_arg)
{
	return error__new("cannot annotate %s yet",
			  profile__symbol_name(browser__profile(browser), symbol));
}
