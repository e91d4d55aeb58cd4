UCLASS()
class ARaft : public AActor
{
	GENERATED_BODY()
	ARaft() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Logs;
};

UCLASS()
class URaftYard : public UWorldSubsystem
{
	GENERATED_BODY()
	TArray<ARaft*> Rafts;
	TMap<int32, ARaft*> ByBerth;
	ARaft* Current;

	void Last() { Rafts.Add(GetWorld()->SpawnActor<ARaft>()); Rafts.Last()->Logs = 1; }
	void First() { Rafts.Add(GetWorld()->SpawnActor<ARaft>()); Rafts[0]->Logs = 1; } // expect: never-woken
	void ByKey(int32 Key) { ByBerth.Add(Key, GetWorld()->SpawnActor<ARaft>()); ByBerth[Key]->Logs = 1; }
	void IfAbsent(int32 Key) { if (!ByBerth.Contains(Key)) ByBerth.Add(Key, GetWorld()->SpawnActor<ARaft>()); ByBerth[Key]->Logs = 1; } // expect: never-woken
	void InPlace(int32 At) { Rafts[At] = GetWorld()->SpawnActor<ARaft>(); Rafts[At]->Logs = 1; }
	void Handed() { Rafts.Add_GetRef(GetWorld()->SpawnActor<ARaft>())->Logs = 1; }

	void Launch() { Current = GetWorld()->SpawnActor<ARaft>(); }
	void Lash() { Current->Logs = 2; }
	void Build() { Launch(); Lash(); }
	void Finish() { Current->Logs = 3; Current->FinishSpawning(FTransform()); }

	ARaft* Preview;
	void Show() { Preview = GetWorld()->SpawnActor<ARaft>(); Preview->SetReplicates(false); }
	void Resize() { Preview->Logs++; } // expect: never-woken (warning)
	void IfDormant(ARaft* Raft) { if (bUseDormancy) Raft->FlushNetDormancy(); Raft->Logs++; }

	void Pooled() { ARaft* Raft = Rafts.Num() ? Rafts.Pop() : GetWorld()->SpawnActor<ARaft>(); Raft->Logs = 1; } // expect: never-woken
	void EitherNew(bool bBig) { ARaft* Raft = bBig ? Factory->Make() : GetWorld()->SpawnActor<ARaft>(); Raft->Logs = 1; }
	void Slot(int32 Key) { ARaft*& Raft = ByBerth.FindOrAdd(Key); if (!Raft) Raft = GetWorld()->SpawnActor<ARaft>(); Raft->Logs = 1; } // expect: never-woken
};

UCLASS()
class ARaftMode : public AGameMode
{
	GENERATED_BODY()
	APawn* SpawnDefaultPawnFor_Implementation(AController* Player, AActor* Start) override
	{
		APawn* Pawn = Super::SpawnDefaultPawnFor_Implementation(Player, Start);
		Cast<ARaft>(Pawn)->Logs = 1;
		return Pawn;
	}
};

UCLASS()
class URowAbility : public UGameplayAbility
{
	GENERATED_BODY()
	void Predict(ARaft* Raft) { if (IsPredictingClient()) Raft->Logs = 0; }
};
