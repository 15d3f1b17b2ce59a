/*
 * Live profiles for `top`. A thread takes a capture's drains and lets their counts decay. At each
 * refresh it offers a copy of what is still alive, which never changes: so the screens need no
 * lock, and slow symbols hold up no key.
 */
#pragma once

struct feed;
