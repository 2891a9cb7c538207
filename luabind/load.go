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
)

// Load runs a script's top level in a fresh Lua state. It touches no world.
// Files lists what it read or looked for, even if it failed. A fault in the
// script is an *[Error].
func Load(options Options) (_ *Script, files []string, err error) {
	s := &Script{host: options.Host, listed: map[string]bool{}}
	if s.host == nil {
		s.host = noHost{}
	}
	if options.Settings == nil {
		options.Settings = scriptOnly{}
	}
	s.noteFile(options.Path)
	source, luaOptions, err := s.open(options)
	if err != nil {
		return nil, s.files, err
	}
	s.module = api.New(api.Options{
		Lua: luaOptions, Host: s.host, Param: options.Settings.Param, Functions: options.Functions,
		Step: 1 / cmp.Or(options.TickRate, 60), Seed: options.Seed,
	})
	s.module.Warn, s.module.MaxEntities, s.module.MemoryLimit = s.host.Warn, options.MaxEntities, options.MemoryLimit
	s.module.Executor = newExecutor(s.module, options)
	s.watch(options.Context)
	defer s.module.State.Trial()()
	if err := s.declare(options, source); err != nil {
		s.Close()
		return nil, s.files, err
	}
	return s, s.Files(), nil
}

// open reads the script itself, and says where its other files are.
func (s *Script) open(options Options) (source []byte, lua lua51.Options, err error) {
	lua = lua51.Options{
		Stdout: options.Stdout, Folders: options.Paths, AllowIO: options.AllowIO,
		Timeout: options.Timeout, MemoryLimit: options.MemoryLimit, ReadFile: options.ReadFile,
		OnRead: func(read lua51.FileRead) { s.noteFile(cmp.Or(read.Path, path.Join(path.Dir(options.Path), read.Name))) },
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

func (s *Script) noteFile(name string) {
	if !s.listed[name] {
		s.listed[name], s.files = true, append(s.files, name)
	}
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

func (s *Script) declare(options Options, source []byte) error {
	err := s.module.Load(options.Path, source)
	if _, inScript := errors.AsType[*lua51.Error](err); inScript {
		return s.blame(err, "", Position{File: options.Path})
	}
	if err == nil {
		err = s.tuneArenas(options.Settings)
	}
	if err == nil {
		err = s.refusePassless()
	}
	if fault, ok := errors.AsType[*Error](err); ok {
		return s.withSource(fault)
	}
	for _, declared := range s.module.Systems {
		s.systems = append(s.systems, &System{declared.Name, declared.Position, declared.Before, declared.After, s, declared})
	}
	return err
}

// noHost is the Host of a script that was given none.
type noHost struct{}

var errNoHost = errors.New("the program that runs this script cannot run tests")

func (noHost) Start() error   { return errNoHost }
func (noHost) Step(int) error { return errNoHost }
func (noHost) Stats() any     { return struct{}{} }
func (noHost) Stop(int)       {}
func (noHost) Warn(string)    {}
