// TypeScript's language service as a judge of the working folder. judge_clients.py gives the protocol.
const fs = require("node:fs");
const path = require("node:path");
const readline = require("node:readline");

const packages = process.argv[2];
const ts = require(path.join(packages, "typescript"));
const root = process.cwd();
const options = {
  strict: true,
  noEmit: true,
  skipLibCheck: true,
  allowImportingTsExtensions: true,
  target: ts.ScriptTarget.ESNext,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  jsx: ts.JsxEmit.Preserve,
  typeRoots: [path.join(packages, "@types")],
};
const versions = new Map();
let fileNames = listFiles();
const service = ts.createLanguageService({
  getCompilationSettings: () => options,
  getScriptFileNames: () => fileNames,
  getScriptVersion: (name) => String(versions.get(name) ?? 0),
  getScriptSnapshot: (name) =>
    fs.existsSync(name) ? ts.ScriptSnapshot.fromString(fs.readFileSync(name, "utf8")) : undefined,
  getCurrentDirectory: () => root,
  getDefaultLibFileName: ts.getDefaultLibFilePath,
  fileExists: ts.sys.fileExists,
  readFile: ts.sys.readFile,
  directoryExists: ts.sys.directoryExists,
  getDirectories: ts.sys.getDirectories,
});

function listFiles() {
  return ts.sys.readDirectory(root, [".ts", ".tsx", ".mts", ".cts"]).sort();
}

function relative(file) {
  return path.relative(root, file.fileName);
}

function byteOffset(file, position) {
  return Buffer.byteLength(file.text.slice(0, position));
}

function visitProject(visit) {
  const program = service.getProgram();
  program.getTypeChecker(); // Binding sets each node's parent.
  for (const name of fileNames) {
    const file = program.getSourceFile(name);
    const walk = (node) => {
      visit(file, node);
      ts.forEachChild(node, walk);
    };
    walk(file);
  }
}

function errors({ changed, only }) {
  for (const name of changed.map((changedPath) => path.join(root, changedPath))) {
    versions.set(name, (versions.get(name) ?? 0) + 1);
  }
  fileNames = listFiles();
  const program = service.getProgram();
  return fileNames
    .map((name) => program.getSourceFile(name))
    .filter((file) => !only || only.includes(relative(file)))
    .flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)])
    .filter((diagnostic) => diagnostic.category === ts.DiagnosticCategory.Error)
    .map(({ file, start, length, code, messageText }) => ({
      path: relative(file),
      line: file.getLineAndCharacterOfPosition(start).line + 1,
      end_line: file.getLineAndCharacterOfPosition(start + length).line + 1,
      code: `TS${code}`,
      message: ts.flattenDiagnosticMessageText(messageText, " "),
    }));
}

function isMethod(node) {
  return ts.isMethodDeclaration(node) || ts.isMethodSignature(node);
}

function calls() {
  const checker = service.getProgram().getTypeChecker();
  const methodCalls = [];
  visitProject((file, node) => {
    if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return;
    const name = node.expression.name;
    const definitions = (checker.getSymbolAtLocation(name)?.declarations ?? [])
      .filter((method) => isMethod(method) && fileNames.includes(method.getSourceFile().fileName))
      .map((method) => [relative(method.getSourceFile()), method.parent.name?.text ?? "", name.text]);
    if (definitions.length > 0) {
      methodCalls.push({ path: relative(file), end: byteOffset(file, name.end), definitions });
    }
  });
  return methodCalls;
}

function edits() {
  const possible = [];
  visitProject((file, node) => {
    for (const [kind, name, replacements] of editsOf(node)) {
      possible.push({
        kind,
        path: relative(file),
        name,
        replacements: replacements.map(([start, end, text]) => [
          byteOffset(file, start),
          byteOffset(file, end),
          text,
        ]),
      });
    }
  });
  return possible;
}

function* editsOf(node) {
  if (ts.isConstructorDeclaration(node) && node.parent.name) {
    if (node.parent.members.filter(ts.isConstructorDeclaration).length === 1) {
      yield ["add-parameter", node.parent.name.text, [addedParameter(node)]];
    }
    return;
  }
  if (!node.name || !ts.isMemberName(node.name)) return;
  const name = node.name.text;
  const isAbstract = ts.isClassDeclaration(node) && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Abstract;
  if (isAbstract || (ts.isInterfaceDeclaration(node) && node.members.some(isMethod))) {
    const text = `${isAbstract ? " abstract" : ""} addedMethod(): void;`;
    yield ["add-interface-method", name, [[node.members.pos, node.members.pos, text]]];
  }
  const kind = renameKind(node);
  if (!kind) return;
  // Overloads, and a getter with its setter, change together.
  const siblings = ts.isFunctionDeclaration(node) ? node.parent.statements : (node.parent.members ?? []);
  const namesakes = siblings.filter((sibling) => sibling.name?.text === name);
  const declarations = namesakes.length > 0 ? namesakes : [node];
  if (declarations[0] !== node) return;
  yield [kind, name, declarations.map(({ name: { end } }) => [end, end, "Renamed"])];
  if (kind === "rename-method" || (kind === "rename-field" && !ts.isParameter(node))) {
    yield ["remove-member", name, declarations.map((member) => [member.getStart(), member.end, ""])];
  }
  const callable = ts.isVariableDeclaration(node) ? node.initializer : node;
  const hasParentheses = callable?.parameters && node.getSourceFile().text[callable.parameters.pos - 1] === "(";
  if (hasParentheses && declarations.length === 1 && !ts.isAccessor(node)) {
    yield ["add-parameter", name, [addedParameter(callable)]];
  }
}

function renameKind(node) {
  if (ts.isFunctionDeclaration(node) && ts.isSourceFile(node.parent)) return "rename-function";
  if (ts.isEnumMember(node)) return "rename-constant";
  if (ts.isVariableDeclaration(node) && ts.isSourceFile(node.parent.parent.parent)) {
    if (node.initializer && ts.isFunctionLike(node.initializer)) return "rename-function";
    return node.parent.flags & ts.NodeFlags.Const ? "rename-constant" : undefined;
  }
  if (ts.isParameterPropertyDeclaration(node, node.parent)) return "rename-field";
  const owner = node.parent;
  const isAliased = ts.isTypeLiteralNode(owner) && ts.isTypeAliasDeclaration(owner.parent);
  if (ts.isClassDeclaration(owner) || ts.isInterfaceDeclaration(owner) || isAliased) {
    if (isMethod(node)) return "rename-method";
    if (ts.isPropertyDeclaration(node) || ts.isPropertySignature(node) || ts.isAccessor(node)) {
      return "rename-field";
    }
  }
  return undefined;
}

function addedParameter({ parameters }) {
  const required = parameters.filter(
    (parameter) => !parameter.questionToken && !parameter.initializer && !parameter.dotDotDotToken,
  );
  if (required.length === 0) return [parameters.pos, parameters.pos, "addedParameter: number, "];
  return [required.at(-1).end, required.at(-1).end, ", addedParameter: number"];
}

readline.createInterface({ input: process.stdin }).on("line", (line) => {
  const request = JSON.parse(line);
  console.log(JSON.stringify({ edits, calls, errors }[request.question](request)));
});
