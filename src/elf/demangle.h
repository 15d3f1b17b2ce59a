#pragma once

/*
 * The name to show for a symbol, for the caller to free: C++ and Rust are demangled, without
 * parameters or hash, and a symbol version is dropped.
 */
char *demangle(const char *symbol);
