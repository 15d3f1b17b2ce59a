#include "capture/command.h"

#include <errno.h>
#include <signal.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/privileges.h"

#define TIME_TO_EXIT (2 * SECOND)
#define SIGNALLED 128

static _Noreturn void run_child(int channel, char *const *arguments)
{
	bool shed = privileges__shed();
	char go;

	if (recv(channel, &go, 1, 0) == 1) {
		if (shed)
			execvp(arguments[0], arguments);

		int cause = shed ? errno : EPERM;
		send(channel, &cause, sizeof(cause), MSG_NOSIGNAL);
	}
	_exit(127);
}

struct error *command__fork(struct command *command, char *const *arguments, bool to_stderr)
{
	int channel[2];

	if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, channel))
		return error__new("cannot start %s: %m", arguments[0]);

	pid_t pid = fork();
	fd__close(&channel[pid != 0]);
	if (pid == 0 && to_stderr)
		dup2(STDERR_FILENO, STDOUT_FILENO);
	if (pid == 0)
		run_child(channel[1], arguments);
	if (pid < 0) {
		fd__close(&channel[0]);
		return error__new("cannot start %s: %m", arguments[0]);
	}
	/* If it came to us ignored, the status would be thrown away. */
	signal(SIGCHLD, SIG_DFL);
	*command = (struct command){ .arguments = arguments, .pid = pid, .channel = channel[0] };
	return NULL;
}

struct error *command__release(struct command *command)
{
	CLEANUP(fd__close) int channel = command->channel;
	int cause;

	command->released = true;
	if (send(channel, "", 1, MSG_NOSIGNAL) != 1 || recv(channel, &cause, sizeof(cause), 0) <= 0)
		return NULL;
	return error__new("cannot run %s: %s; check %s", command->arguments[0], strerror(cause),
			  cause == ENOENT ? "its name and PATH"
					  : "that it is an executable program");
}

bool command__wait(struct command *command, u64 patience)
{
	u64 deadline = clock__now() + patience;
	int status;

	while (command->pid && !command->exited) {
		if (waitpid(command->pid, &status, WNOHANG) == command->pid) {
			command->exited = true;
			command->status = WIFEXITED(status) ? WEXITSTATUS(status)
							    : SIGNALLED + WTERMSIG(status);
		} else if (clock__now() >= deadline) {
			break;
		} else {
			usleep(MILLISECOND / MICROSECOND);
		}
	}
	return command->exited;
}

void command__end(struct command *command, bool interrupted)
{
	if (!command->pid || command__wait(command, interrupted ? TIME_TO_EXIT : 0))
		return;
	if (!command->released)
		fd__close(&command->channel);
	kill(command->pid, SIGTERM);
	command__wait(command, TIME_TO_EXIT);
	command->status = 0;
}
