import type { z } from 'zod';
import type { Actor, Role } from '@/engine/access/actor';
import type { Engine } from '@/engine/engine';

export interface RouteContext {
  engine: Engine;
  actor: Actor;
}

export interface Route<Input extends z.ZodType = z.ZodType, Output = unknown> {
  /** The least role that may call it. */
  role: Role;
  /** The path's parameters, merged with the query string (GET, DELETE) or the JSON body. */
  input: Input;
  handle(input: z.output<Input>, context: RouteContext): Promise<Output>;
}

/** Routes are keyed `METHOD /path/:parameter`. The console and the CLI get their types from that. */
export function route<Input extends z.ZodType, Output>(
  definition: Route<Input, Output>,
): Route<Input, Output> {
  return definition;
}
