package luabind

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/ncsrun/ncs/internal/api"
	"github.com/ncsrun/ncs/internal/lua51"
	"github.com/ncsrun/ncs/internal/lua51/vm"
	"github.com/ncsrun/ncs/internal/sim"
)

// Load runs a script's top level in a fresh Lua state. It touches no world.
// A fault in the script is an *[Error].
func Load(options Options) (*Script, error) {
	if err := vm.Check(); err != nil {
		return nil, err
	}
	source, luaOptions, err := open(options)
	if err != nil {
		return nil, err
	}
	functions := map[string]api.Function{}
	for name, function := range options.Functions {
		functions[name] = api.Function(function)
	}
	m := api.New(api.Options{
		Lua: luaOptions, Param: options.Param, Functions: functions, Modules: options.Modules,
		Step: 1 / cmp.Or(options.TickRate, 60), Seed: options.Seed,
	})
	m.Host, m.Warn, m.MaxEntities, m.MemoryLimit = plainHost{options.Stop}, options.Warn, options.MaxEntities, options.MemoryLimit
	m.Threads = options.Threads
	if m.Warn == nil {
		m.Warn = func(string) {}
	}
	m.Executor = newExecutor(m, options)
	s := &Script{module: m}
	s.watch(options.Context)
	defer m.State.Trial()()
	if err := s.declare(options.Path, source); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

// open reads the script itself, and says where its other files are.
func open(options Options) (source []byte, lua lua51.Options, err error) {
	listed := map[string]bool{}
	note := func(name string) {
		if options.OnFile != nil && !listed[name] {
			listed[name] = true
			options.OnFile(name)
		}
	}
	note(options.Path)
	lua = lua51.Options{
		Stdout: options.Stdout, Folders: options.Paths, AllowIO: options.AllowIO,
		Timeout: options.Timeout, MemoryLimit: options.MemoryLimit, ReadFile: options.ReadFile,
		OnRead: func(read lua51.FileRead) { note(cmp.Or(read.Path, path.Join(path.Dir(options.Path), read.Name))) },
	}
	read := func() ([]byte, error) { return fs.ReadFile(options.FS, options.Path) }
	if options.FS == nil {
		lua.Folders = append([]string{filepath.Dir(options.Path)}, options.Paths...)
		read = func() ([]byte, error) { return os.ReadFile(options.Path) }
	} else if lua.FS, err = fs.Sub(options.FS, path.Dir(options.Path)); err != nil {
		return nil, lua, err
	}
	if options.ReadFile != nil {
		source, err = options.ReadFile("", read)
	} else {
		source, err = read()
	}
	return source, lua, err
}

// watch turns the end of ctx into an interrupt.
func (s *Script) watch(ctx context.Context) {
	s.unwatch = func() {}
	if ctx == nil {
		return
	}
	if ctx.Err() != nil {
		s.module.State.Interrupt()
		return
	}
	done := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		s.module.State.Interrupt()
		close(done)
	})
	s.unwatch = func() {
		if s.unwatch = func() {}; !stop() {
			<-done
		}
	}
}

func (s *Script) declare(path string, source []byte) error {
	err := s.module.Load(path, source)
	if _, inScript := errors.AsType[*lua51.Error](err); inScript {
		return s.blame(err, "", sim.Position{File: path})
	}
	if err != nil {
		return err
	}
	for _, declared := range s.module.Systems {
		s.systems = append(s.systems, &System{declared.Name, Position(declared.Position), declared.Before, declared.After, s, declared})
	}
	return s.refusePassless()
}

// plainHost is the host of a script that runs in another program's loop.
type plainHost struct{ stop func(exitCode int) }

var errNoTests = errors.New("the program that runs this script cannot run tests")

func (plainHost) Start() error   { return errNoTests }
func (plainHost) Step(int) error { return errNoTests }
func (plainHost) Stats() any     { return struct{}{} }

func (plainHost) Slots() ([]string, error) { return nil, nil }

func (plainHost) Request(api.SlotRequest) error {
	return errors.New("the program that runs this script does its own saving and loading")
}

func (h plainHost) Stop(exitCode int) {
	if h.stop != nil {
		h.stop(exitCode)
	}
}
