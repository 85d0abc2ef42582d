/** The tree of modules, with their health and entries. */

import * as path from "node:path";
import * as vscode from "vscode";
import type { Connection } from "./connection";
import { listModules, rangeOf, type Entry, type Module } from "./protocol";
import { counted } from "./statusBar";

export type Node =
  | { kind: "project"; root: string; modules: Module[] }
  | { kind: "module"; module: Module }
  | { kind: "entry"; entry: Entry };

const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

export function showModuleTree(connection: Connection): vscode.Disposable {
  return vscode.window.registerTreeDataProvider<Node>("yanxi.modules", {
    onDidChangeTreeData: connection.onModulesChanged,
    getChildren: (node) => (node ? childrenOf(node) : topLevel(connection)),
    getTreeItem: itemFor,
  });
}

async function topLevel(connection: Connection): Promise<Node[]> {
  if (connection.state.kind !== "connected") return [];
  const modules = await connection.request(listModules, {});
  const projects = [...new Set(modules.map((module) => module.root))].map((root): Node => ({
    kind: "project",
    root,
    modules: modules.filter((module) => module.root === root),
  }));
  return projects.length > 1 ? projects : projects.flatMap(childrenOf);
}

function childrenOf(node: Node): Node[] {
  if (node.kind === "project") return node.modules.map((module) => ({ kind: "module", module }));
  return node.kind === "module" ? node.module.entries.map((entry) => ({ kind: "entry", entry })) : [];
}

function itemFor(node: Node): vscode.TreeItem {
  if (node.kind === "project") {
    return new vscode.TreeItem(path.basename(vscode.Uri.parse(node.root).fsPath), Expanded);
  }
  if (node.kind === "entry") {
    const { name, signature, uri, range } = node.entry;
    return Object.assign(new vscode.TreeItem(name), {
      tooltip: signature || name,
      iconPath: new vscode.ThemeIcon("symbol-function"),
      command: opening(uri, rangeOf(range)),
    });
  }
  const { name, uri, status, language, purpose, errors, warnings, entries } = node.module;
  const remarks = [
    errors && counted(errors, "error"),
    warnings && counted(warnings, "warning"),
    status !== "active" && status,
  ];
  return Object.assign(new vscode.TreeItem(name, entries.length ? Collapsed : None), {
    id: uri,
    description: remarks.filter(Boolean).join(", "),
    tooltip: `${name} (${language}, ${status})\n${purpose}`,
    iconPath: healthIcon(node.module),
    contextValue: "module",
    command: opening(uri),
  });
}

function healthIcon({ errors, warnings }: Module): vscode.ThemeIcon {
  if (errors) return new vscode.ThemeIcon("error", new vscode.ThemeColor("problemsErrorIcon.foreground"));
  if (warnings)
    return new vscode.ThemeIcon("warning", new vscode.ThemeColor("problemsWarningIcon.foreground"));
  return new vscode.ThemeIcon("pass", new vscode.ThemeColor("testing.iconPassed"));
}

function opening(uri: string, selection?: vscode.Range): vscode.Command {
  return { title: "Open", command: "vscode.open", arguments: [vscode.Uri.parse(uri), { selection }] };
}
