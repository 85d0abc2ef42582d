//go:build ignore

// go/types as a judge of the working folder. judge_clients.py gives the protocol.
package main

import (
	"encoding/json"
	"errors"
	"go/ast"
	"go/build"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

type object = map[string]any

// A folder holds one package with its tests.
type folder struct {
	files, tests, externalTests []*ast.File
	imports                     map[string]bool // Folders of the project, even absent ones.
	pkg                         *types.Package
	checker                     *types.Checker
	info                        *types.Info
	errors                      []object
	testsChecked                bool
}

var (
	positions       = token.NewFileSet()
	standardLibrary = importer.ForCompiler(positions, "source", nil)
	modules         = map[string]string{} // Module path to folder.
	folders         = map[string]*folder{}
	moduleLine      = regexp.MustCompile(`(?m)^module\s+"?([^\s"]+)`)
)

func main() {
	requests, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var request struct {
			Question string
			Changed  []string
		}
		if requests.Decode(&request) != nil {
			return
		}
		for _, changed := range request.Changed {
			invalidate(path.Dir(changed))
		}
		checkProject()
		answer := []object{}
		for _, name := range slices.Sorted(maps.Keys(folders)) {
			switch request.Question {
			case "errors":
				answer = append(answer, folders[name].errors...)
			case "calls":
				answer = append(answer, folders[name].methodCalls()...)
			case "edits":
				for _, file := range folders[name].files {
					answer = append(answer, possibleEdits(file)...)
				}
			}
		}
		must(answers.Encode(answer))
	}
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func invalidate(name string) {
	delete(folders, name)
	for user, loaded := range folders {
		if loaded.imports[name] {
			invalidate(user)
		}
	}
}

func checkProject() {
	var names []string
	must(filepath.WalkDir(".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.IsDir() {
			return err
		}
		base := entry.Name()
		if name != "." && (base[0] == '.' || base[0] == '_' || base == "testdata" || base == "vendor") {
			return filepath.SkipDir
		}
		names = append(names, name)
		if text, err := os.ReadFile(path.Join(name, "go.mod")); err == nil {
			modules[string(moduleLine.FindSubmatch(text)[1])] = name
		}
		return nil
	}))
	for _, name := range names {
		load(name)
	}
	// Tests come last, because the tests of two packages may each import the other package.
	for _, name := range names {
		if loaded := folders[name]; !loaded.testsChecked {
			loaded.testsChecked = true
			loaded.checker.Files(loaded.tests)
			loaded.config().Check(name+"_test", positions, loaded.externalTests, loaded.info)
		}
	}
}

func load(name string) *folder {
	if loaded := folders[name]; loaded != nil {
		return loaded
	}
	loaded := &folder{imports: map[string]bool{}, info: &types.Info{Uses: map[*ast.Ident]types.Object{}}}
	folders[name] = loaded
	entries, _ := os.ReadDir(name)
	for _, entry := range entries {
		isBuilt, _ := build.Default.MatchFile(name, entry.Name())
		if !isBuilt || !strings.HasSuffix(entry.Name(), ".go") {
			continue
		}
		file, err := parser.ParseFile(positions, path.Join(name, entry.Name()), nil, parser.SkipObjectResolution)
		must(err)
		switch {
		case !strings.HasSuffix(entry.Name(), "_test.go"):
			loaded.files = append(loaded.files, file)
		case strings.HasSuffix(file.Name.Name, "_test"):
			loaded.externalTests = append(loaded.externalTests, file)
		default:
			loaded.tests = append(loaded.tests, file)
		}
	}
	loaded.pkg = types.NewPackage(name, "")
	loaded.checker = types.NewChecker(loaded.config(), positions, loaded.pkg, loaded.info)
	loaded.checker.Files(loaded.files)
	return loaded
}

func (f *folder) config() *types.Config {
	return &types.Config{Importer: f, Error: f.record, FakeImportC: true}
}

func (f *folder) allFiles() []*ast.File {
	return slices.Concat(f.files, f.tests, f.externalTests)
}

func (f *folder) Import(importPath string) (*types.Package, error) {
	module := ""
	for candidate := range modules {
		if strings.HasPrefix(importPath+"/", candidate+"/") && len(candidate) > len(module) {
			module = candidate
		}
	}
	if module != "" {
		name := path.Join(modules[module], strings.TrimPrefix(importPath, module))
		f.imports[name] = true
		if loaded := load(name); len(loaded.files) > 0 {
			return loaded.pkg, nil
		}
		return nil, errors.New("no Go files")
	}
	if first, _, _ := strings.Cut(importPath, "/"); strings.Contains(first, ".") {
		return nil, errors.New("third-party package")
	}
	return standardLibrary.Import(importPath)
}

func (f *folder) record(err error) {
	typeError := err.(types.Error)
	if strings.HasPrefix(typeError.Msg, "\t") {
		return // A note on the error before it.
	}
	place := positions.PositionFor(typeError.Pos, false)
	f.errors = append(f.errors, object{
		"path": place.Filename, "line": f.firstLine(typeError), "end_line": place.Line,
		"code": "", "message": typeError.Msg,
	})
}

// go/types reports a wrong number of arguments at the call's end. The error is about the whole call.
func (f *folder) firstLine(typeError types.Error) int {
	start := typeError.Pos
	if strings.HasPrefix(typeError.Msg, "not enough arguments") {
		for _, file := range f.allFiles() {
			if positions.File(file.Pos()) != positions.File(start) {
				continue
			}
			for node := range ast.Preorder(file) {
				if call, ok := node.(*ast.CallExpr); ok && call.Rparen == typeError.Pos {
					start = call.Lparen
				}
			}
		}
	}
	return positions.PositionFor(start, false).Line
}

func offset(position token.Pos) int {
	return positions.PositionFor(position, false).Offset
}

func fileName(position token.Pos) string {
	return positions.PositionFor(position, false).Filename
}

func (f *folder) methodCalls() (calls []object) {
	for _, file := range f.allFiles() {
		for node := range ast.Preorder(file) {
			call, ok := node.(*ast.CallExpr)
			if !ok {
				continue
			}
			selector, ok := call.Fun.(*ast.SelectorExpr)
			if !ok {
				continue
			}
			method, ok := f.info.Uses[selector.Sel].(*types.Func)
			if !ok || method.Signature().Recv() == nil || !filepath.IsLocal(fileName(method.Pos())) {
				continue
			}
			calls = append(calls, object{
				"path": fileName(call.Pos()), "end": offset(selector.End()),
				"definitions": [][]string{{fileName(method.Pos()), ownerName(method), method.Name()}},
			})
		}
	}
	return calls
}

func ownerName(method *types.Func) string {
	receiver := method.Signature().Recv().Type()
	if pointer, ok := receiver.(*types.Pointer); ok {
		receiver = pointer.Elem()
	}
	if named, ok := receiver.(*types.Named); ok {
		return named.Obj().Name()
	}
	return ""
}

type editList []object

func (edits *editList) add(kind string, name *ast.Ident, start, end token.Pos, text string) {
	if name.Name != "_" && name.Name != "init" && name.Name != "main" {
		*edits = append(*edits, object{
			"kind": kind, "path": fileName(start), "name": name.Name,
			"replacements": [][]any{{offset(start), offset(end), text}},
		})
	}
}

func (edits *editList) rename(kind string, name *ast.Ident) {
	edits.add(kind, name, name.End(), name.End(), "Renamed")
}

func (edits *editList) addParameter(name *ast.Ident, function *ast.FuncType) {
	parameters, text := function.Params.List, "addedParameter int"
	if len(parameters) == 0 {
		edits.add("add-parameter", name, function.Params.Closing, function.Params.Closing, text)
		return
	}
	last := parameters[len(parameters)-1]
	if len(last.Names) == 0 {
		text = "int"
	}
	if _, isVariadic := last.Type.(*ast.Ellipsis); isVariadic {
		edits.add("add-parameter", name, last.Pos(), last.Pos(), text+", ")
	} else {
		edits.add("add-parameter", name, last.End(), last.End(), ", "+text)
	}
}

func (edits *editList) addMembers(renameKind string, members *ast.FieldList) {
	for _, member := range members.List {
		for _, name := range member.Names {
			edits.rename(renameKind, name)
			if len(member.Names) == 1 {
				edits.add("remove-member", name, member.Pos(), member.End(), "")
			}
			if renameKind == "rename-method" {
				edits.addParameter(name, member.Type.(*ast.FuncType))
			}
		}
	}
}

func (edits *editList) addType(spec *ast.TypeSpec) {
	switch body := spec.Type.(type) {
	case *ast.StructType:
		edits.addMembers("rename-field", body.Fields)
	case *ast.InterfaceType:
		edits.addMembers("rename-method", body.Methods)
		inside := body.Methods.Opening + 1
		edits.add("add-interface-method", spec.Name, inside, inside, " AddedMethod();")
	}
}

func possibleEdits(file *ast.File) editList {
	var edits editList
	for _, declaration := range file.Decls {
		switch declaration := declaration.(type) {
		case *ast.FuncDecl:
			edits.addParameter(declaration.Name, declaration.Type)
			if declaration.Recv == nil {
				edits.rename("rename-function", declaration.Name)
			} else {
				edits.rename("rename-method", declaration.Name)
				edits.add("remove-member", declaration.Name, declaration.Pos(), declaration.End(), "")
			}
		case *ast.GenDecl:
			for _, spec := range declaration.Specs {
				if typeSpec, ok := spec.(*ast.TypeSpec); ok {
					edits.addType(typeSpec)
				} else if declaration.Tok == token.CONST {
					for _, name := range spec.(*ast.ValueSpec).Names {
						edits.rename("rename-constant", name)
					}
				}
			}
		}
	}
	return edits
}
