package stdlib

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"

	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// started is when the program began, so that os.clock carries over reloads.
var started = time.Now()

// OS returns the part of the os module that every script gets.
func (b *Library) OS() Functions {
	return Functions{"clock": func(l *lua.LState) int { return returnNumber(l, time.Since(started).Seconds()) }}
}

// FullOS returns the os module of a script that may use the machine, but for os.exit.
func (b *Library) FullOS() Functions {
	return Functions{
		"clock": b.OS()["clock"], "date": date, "difftime": diffTime, "time": timeOf,
		"execute": b.execute, "getenv": getEnv, "setlocale": setLocale, "tmpname": temporaryName,
		"remove": func(l *lua.LState) int {
			path := argument.String(l, 1)
			return outcome(l, path, os.Remove(path))
		},
		"rename": func(l *lua.LState) int {
			path := argument.String(l, 1)
			return outcome(l, path, os.Rename(path, argument.String(l, 2)))
		},
		// 5.1 lacks it, and gopher-lua has it.
		"setenv": func(l *lua.LState) int {
			return outcome(l, "", os.Setenv(argument.String(l, 1), argument.String(l, 2)))
		},
	}
}

// outcome returns true, or nil, a message and the error's number.
func outcome(l *lua.LState, path string, err error) int {
	if err == nil {
		return argument.Return(l, lua.LTrue)
	}
	code, _ := errors.AsType[syscall.Errno](err)
	return argument.Return(l, lua.LNil, lua.LString(failure(path, err)), vm.Integer(int(code)))
}

// failure words an error as C does: "path: No such file or directory".
func failure(path string, err error) string {
	text := err.Error()
	if code, ok := errors.AsType[syscall.Errno](err); ok {
		text = strings.ToUpper(code.Error()[:1]) + code.Error()[1:]
	} else if located, ok := errors.AsType[*fs.PathError](err); ok {
		text = located.Err.Error()
	}
	if path != "" {
		text = path + ": " + text
	}
	return text
}

// shell prepares a command that shares the process's standard files.
func (b *Library) shell(line string) *exec.Cmd {
	_ = b.flushOutput() // What was printed comes first. The host reports a failure.
	command := exec.Command("/bin/sh", "-c", line)
	if runtime.GOOS == "windows" {
		command = exec.Command("cmd", "/c", line)
	}
	command.Stdin, command.Stdout, command.Stderr = os.Stdin, os.Stdout, os.Stderr
	return command
}

// execute returns what C's system does: on Unix, 256 times the exit code, or the signal.
func (b *Library) execute(l *lua.LState) int {
	if l.Get(1) == lua.LNil {
		return returnNumber(l, 1)
	}
	command := b.shell(argument.String(l, 1))
	if _ = command.Run(); command.ProcessState == nil {
		return returnNumber(l, -1)
	}
	status := command.ProcessState.Sys().(syscall.WaitStatus)
	switch {
	case status.Signaled():
		return returnNumber(l, float64(status.Signal()))
	case runtime.GOOS == "windows":
		return returnNumber(l, float64(status.ExitStatus()))
	}
	return returnNumber(l, float64(status.ExitStatus()<<8))
}

func getEnv(l *lua.LState) int {
	if value, set := os.LookupEnv(argument.String(l, 1)); set {
		return argument.Return(l, lua.LString(value))
	}
	return argument.Return(l, lua.LNil)
}

// setLocale knows only the C locale.
func setLocale(l *lua.LState) int {
	locale := argument.StringOr(l, 1, "C")
	argument.Option(l, 2, "all", "all", "collate", "ctype", "monetary", "numeric", "time")
	if locale == "" || locale == "C" || locale == "POSIX" {
		return argument.Return(l, lua.LString("C"))
	}
	return argument.Return(l, lua.LNil)
}

func temporaryName(l *lua.LState) int {
	file, err := os.CreateTemp("", "lua_")
	if err != nil || file.Close() != nil {
		argument.Fail(l, "unable to generate a unique filename")
	}
	return argument.Return(l, lua.LString(file.Name()))
}
