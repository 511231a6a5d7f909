import {
  Ban,
  CircleCheck,
  CircleDashed,
  CirclePause,
  CircleX,
  LoaderCircle,
  type LucideIcon,
  TriangleAlert,
} from 'lucide-react';
import type { RunStatus } from '@/engine/store/generated/enums';
import { Badge, type Tone } from './badge';
import { cn } from './cn';

export const runStatuses: Record<RunStatus, { label: string; tone: Tone; icon: LucideIcon }> = {
  queued: { label: 'Queued', tone: 'neutral', icon: CircleDashed },
  running: { label: 'Running', tone: 'accent', icon: LoaderCircle },
  paused: { label: 'Paused', tone: 'neutral', icon: CirclePause },
  completed: { label: 'Completed', tone: 'good', icon: CircleCheck },
  incomplete: { label: 'Incomplete', tone: 'warn', icon: TriangleAlert },
  failed: { label: 'Failed', tone: 'bad', icon: CircleX },
  cancelled: { label: 'Cancelled', tone: 'neutral', icon: Ban },
};

export function RunStatusBadge({ status }: { status: RunStatus }) {
  const { label, tone, icon: Icon } = runStatuses[status];
  return (
    <Badge tone={tone}>
      <Icon className={cn(status === 'running' && 'animate-spin')} />
      {label}
    </Badge>
  );
}
