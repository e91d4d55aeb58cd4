struct FScopedWake
{
	FScopedWake(AActor* Actor) { Actor->FlushNetDormancy(); }
};

class ALighthouse : public AStudioActor
{
	ALighthouse() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Beam;

	void Unscanned() { WakeForReplication(); Beam = 1; } // expect: skipped
	void Guard() { FScopedWake Wake(this); Beam = 1; } // expect: skipped
	void Macro() { SET_REPLICATED(Beam, 1); } // expect: skipped
	void Jump() { Beam = 1; goto Done; return; Done: FlushNetDormancy(); } // expect: skipped
	void StillJudged() { Beam = 1; } // expect: never-woken
};
