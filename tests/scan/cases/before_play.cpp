UCLASS()
class ASkiff : public APawn
{
	GENERATED_BODY()
	ASkiff() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Oars;

	void PostEditImport() override { Oars = 1; }
	void BeginReplication() override { Oars = 2; }
	void Preview() { if (GIsEditor || GetWorld()->IsPreviewWorld()) Oars = 3; }
	void InGame() { if (!GetWorld()->IsEditorWorld()) Oars = 4; } // expect: never-woken
	void LaunchCrewed() { Cast<ASkiff>(UAIBlueprintHelperLibrary::SpawnAIFromClass(this, GetClass()))->Oars = 5; }
	void LaunchPrepared()
	{
		FActorSpawnParameters Parameters;
		Parameters.CustomPreSpawnInitalization = [](AActor* New) { CastChecked<ASkiff>(New)->Oars = 6; };
		GetWorld()->SpawnActor<ASkiff>(Parameters);
	}
};

UCLASS()
class AHarbourMaster : public AActor
{
	GENERATED_BODY()
	AHarbourMaster() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) TArray<AActor*> Boats;
	UPROPERTY(Replicated) int32 Wrecks;
	UPROPERTY(Replicated) int32 Buoys;

	void SignIn(AActor* Boat) { Boats.Add(Boat); } // expect: never-woken (warning)
	void SignOut(AActor* Boat) { FlushNetDormancy(); Boats.Remove(Boat); }
	void CountBuoy() { Buoys++; }
};

UCLASS()
class ATender : public AActor
{
	GENERATED_BODY()
	ATender() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) int32 Fuel;
	UPROPERTY() AHarbourMaster* Master;
	UPROPERTY() ASkiff* Dinghy;

	void BeginPlay() override
	{
		Fuel = 1;
		Dinghy = GetWorld()->SpawnActor<ASkiff>();
		Dinghy->Oars = 2;
		Announce();
	}
	void Announce() { Master->SignIn(this); }
	void EndPlay(EEndPlayReason::Type Reason) override { Fuel = 0; Master->SignOut(this); }
	void Destroyed() override { Master->Wrecks++; } // expect: never-woken (warning)
};

UCLASS()
class ABuoy : public AActor
{
	GENERATED_BODY()
	UPROPERTY() AHarbourMaster* Master;

	void BeginPlay() override { Master->FlushNetDormancy(); Master->CountBuoy(); }
};

UCLASS()
class UHarbourSubsystem : public UWorldSubsystem
{
	GENERATED_BODY()
	UPROPERTY() AHarbourMaster* Master;

	void Salvage() const { Master->Wrecks--; } // expect: never-woken
	void OnLowTide() { Salvage(); }
};

struct FOar : public FFastArraySerializerItem { UPROPERTY() int32 Length; };
struct FOars : public FFastArraySerializer { UPROPERTY() TArray<FOar> Items; };

UCLASS()
class AGalley : public AActor
{
	GENERATED_BODY()
	AGalley() { NetDormancy = DORM_DormantAll; }
	UPROPERTY(Replicated) FOars Port;
	UPROPERTY(Replicated) FOars Starboard;

	void BeginPlay() override
	{
		Port.Items.AddDefaulted(); // expect: not-marked (warning)
		Starboard.Items.AddDefaulted();
		Starboard.MarkArrayDirty();
		Starboard.Items[0].Length = 2;
	}
};
