import { z } from 'zod';
import { faultsSchema } from '@/sandbox/faults';
import { speedSchema } from '@/sandbox/speed';
import { bearerToken } from './auth';
import { Failure, json, parseJsonBody, type Reply, type SandboxRequest } from './exchange';
import type { Gateway } from './gateway';

export const controlPath = '/sandbox/';

/** Lets another process do what a test does in-process. It meets no fault and is not counted. */
export function control(gateway: Gateway, request: SandboxRequest): Reply {
  if (bearerToken(request) !== gateway.credentials.controlToken) {
    throw new Failure(401, 'Send the control token as a bearer token');
  }
  switch (`${request.method} ${request.path.slice(controlPath.length)}`) {
    case 'GET stats':
      return json(200, gateway.stats);
    case 'DELETE stats':
      gateway.resetStats();
      break;
    case 'PUT faults':
      gateway.faults.set(readBody(request, faultsSchema));
      break;
    case 'PUT speed':
      gateway.semaphores.set(readBody(request, speedSchema));
      break;
    default:
      throw new Failure(404, 'Use GET or DELETE stats, PUT faults or PUT speed');
  }
  return { status: 204 };
}

function readBody<Schema extends z.ZodType>(request: SandboxRequest, schema: Schema) {
  const result = schema.safeParse(parseJsonBody(request));
  if (!result.success) throw new Failure(400, 'Invalid settings', z.prettifyError(result.error));
  return result.data;
}
