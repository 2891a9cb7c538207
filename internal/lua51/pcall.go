package lua51

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/ncsrun/ncs/internal/lua51/argument"
	"github.com/ncsrun/ncs/internal/lua51/vm"
)

// attempt returns what work threw, and leaves the thread as it was just then.
func attempt(work func()) (thrown any) {
	defer func() { thrown = recover() }()
	work()
	return nil
}

// catch returns the Lua value of what was thrown, or throws a limit onwards.
func (s *State) catch(l *lua.LState, thrown any) lua.LValue {
	err := s.classify(l, thrown)
	if isFatal(err) {
		Raise(s.report(l, err))
	}
	return valueOf(err)
}

// try calls the function beneath the top arguments. On failure it gives the
// error to the handler, if there is one, before it unwinds the stack.
func (s *State) try(l *lua.LState, arguments, results int, handler lua.LValue) (failure lua.LValue, ok bool) {
	mark := vm.Here(l, arguments+1)
	thrown := attempt(func() { l.Call(arguments, results) })
	if thrown == nil {
		return nil, true
	}
	failure = s.catch(l, thrown)
	if handler != nil {
		if thrown = attempt(func() { failure = argument.Apply(l, handler, failure) }); thrown != nil {
			s.catch(l, thrown)
			failure = lua.LString("error in error handling")
		}
	}
	vm.Unwind(l, mark)
	return failure, false
}

func (s *State) pcall(l *lua.LState) int {
	argument.Any(l, 1)
	return s.protectedCall(l, nil)
}

func (s *State) xpcall(l *lua.LState) int {
	handler := argument.Any(l, 2)
	l.SetTop(1)
	return s.protectedCall(l, handler)
}

func (s *State) protectedCall(l *lua.LState, handler lua.LValue) int {
	if callee := l.Get(1); handler == nil && callee.Type() != lua.LTFunction && l.GetMetaField(callee, "__call") == lua.LNil {
		return argument.Return(l, lua.LFalse, lua.LString("attempt to call a "+callee.Type().String()+" value"))
	}
	l.Insert(lua.LTrue, 1)
	if failure, ok := s.try(l, l.GetTop()-2, lua.MultRet, handler); !ok {
		return argument.Return(l, lua.LFalse, failure)
	}
	return l.GetTop()
}
