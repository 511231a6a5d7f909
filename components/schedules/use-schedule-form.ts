'use client';

import { useFormContext } from 'react-hook-form';
import type { z } from 'zod';
import type { ScheduleConfig, scheduleSchema } from '@/engine/config/schedule';

export type ScheduleValues = z.input<typeof scheduleSchema>;

export function useScheduleForm() {
  return useFormContext<ScheduleValues, unknown, ScheduleConfig>();
}
