/** The panel that shows a project's diagram, and draws it again when the modules change. */

import * as vscode from "vscode";
import type { Connection } from "./connection";
import { runTool } from "./protocol";

/** A file of its own, so that the panel never replaces a diagram that a person asked for. */
const DRAWING = "AIexplain/diagrams/editor-panel.svg";
const panels = new Map<string, vscode.WebviewPanel>();

export function showArchitecture(connection: Connection, folder: vscode.Uri): void {
  const uri = folder.toString();
  const shown = panels.get(uri);
  if (shown) {
    shown.reveal();
    return;
  }
  const panel = vscode.window.createWebviewPanel(
    "yanxi.architecture",
    "Architecture",
    vscode.ViewColumn.Beside,
    {
      localResourceRoots: [],
    },
  );
  panels.set(uri, panel);

  // Changes that come during a drawing, or while the panel is hidden, cost one more drawing in all.
  let isStale = true;
  let isDrawing = false;
  const draw = async () => {
    if (isDrawing) return;
    isDrawing = true;
    while (isStale && panels.get(uri) === panel && panel.visible) {
      isStale = false;
      const body = await diagram(connection, uri).catch((error: unknown) =>
        paragraph((error as Error).message),
      );
      if (panels.get(uri) === panel) panel.webview.html = page(body);
    }
    isDrawing = false;
  };
  const listener = connection.onModulesChanged(() => {
    isStale = true;
    if (connection.state.kind === "connected") void draw();
  });
  panel.onDidChangeViewState(draw);
  panel.onDidDispose(() => {
    panels.delete(uri);
    listener.dispose();
  });
  panel.webview.html = page(paragraph("Drawing…"));
  void draw();
}

async function diagram(connection: Connection, uri: string): Promise<string> {
  const answer = await connection.request(runTool, {
    name: "module_diagram",
    arguments: { format: "svg", path: DRAWING },
    uri,
  });
  if (answer.failed) return paragraph(answer.text);
  // As an image, nothing that a project's names put into the diagram can run or load anything.
  const svg = Buffer.from((answer.data as { content: string }).content).toString("base64");
  return `<input type="checkbox" id="full"><label for="full">Actual size</label>
    <img alt="The modules and their dependencies" src="data:image/svg+xml;base64,${svg}">`;
}

function paragraph(text: string): string {
  return `<p>${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;")}</p>`;
}

function page(body: string): string {
  return `<!DOCTYPE html>
    <html lang="en">
    <head>
      <meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
      <style>
        body { padding: 12px; }
        img { display: block; margin-top: 12px; max-width: 100%; background: white; }
        :checked ~ img { max-width: none; }
      </style>
    </head>
    <body>${body}</body>
    </html>`;
}
