#define PUSH(Name) DOREPLIFETIME_WITH_PARAMS_FAST(ThisClass, Name, FDoRepLifetimeParams{COND_None, REPNOTIFY_OnChanged, true})

UCLASS()
class ULabel : public UObject
{
	GENERATED_BODY()
	UPROPERTY(Replicated) int32 Number;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Number); }
};

USTRUCT()
struct FParcel : public FFastArraySerializerItem
{
	GENERATED_BODY()
	UPROPERTY() int32 Id;
	UPROPERTY() float Kilos;
	UPROPERTY() ULabel* Label;
};

USTRUCT()
struct FParcels : public FFastArraySerializer
{
	GENERATED_BODY()
	UPROPERTY() TArray<FParcel> Items;
	FParcel& AddBlank() { return Items.AddDefaulted_GetRef(); }
	FParcel* TopUp(int32 Id) { FParcel* Found = Items.FindByKey(Id); Found->Kilos++; return Found; } // expect: not-marked
};

struct FLabelPrinter
{
	ULabel* Last;
	void Print() { Last = NewObject<ULabel>(); Last->Number = 1; }
	void Reprint() { Last->Number++; } // expect: not-marked
};

UCLASS()
class ADepot : public AActor
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FParcels Parcels;
	UPROPERTY(Replicated) int32 Shift;
	void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override { PUSH(Shift); }

	void Label(FParcel& Parcel) { if (Parcel.Label) return; Parcel.Label = NewObject<ULabel>(this); Parcels.MarkItemDirty(Parcel); }
	void Receive() { Label(Parcels.Items.Emplace_GetRef()); }

	void Soak(int32 At)
	{
		const float Old = Parcels.Items[At].Kilos;
		Parcels.Items[At].Kilos = Measure();
		const float Gain = Parcels.Items[At].Kilos - Old;
		if (!FMath::IsNearlyZero(Gain)) Parcels.MarkItemDirty(Parcels.Items[At]);
	}

	void Deliver(int32 Id)
	{
		Parcels.Items.FindByKey(Id)->Kilos = 0;
		Parcels.Items.RemoveAll([Id](const FParcel& Each) { return Each.Id == Id; });
		Parcels.MarkArrayDirty();
	}
	void Dry()
	{
		for (FParcel& Each : Parcels.Items) Each.Kilos--; // expect: not-marked
		Parcels.Items.RemoveAll([](const FParcel& Each) { return Each.Kilos <= 0; });
		Parcels.MarkArrayDirty();
	}

	void SwapLabels(int32 A, int32 B) { Swap(Parcels.Items[A].Label, Parcels.Items[B].Label); } // expect: not-marked
	void SwapPlaces(int32 A, int32 B) { Swap(Parcels.Items[A], Parcels.Items[B]); }

	void Split(int32 At)
	{
		Parcels.Items[At].Kilos /= 2; // expect: not-marked
		FParcel Half;
		Parcels.Items.Add(Half);
		Parcels.MarkItemDirty(Half);
	}

	UFUNCTION(Server, Reliable, WithValidation) void ServerClockIn();
	UFUNCTION(Server, Reliable, WithValidation) void ServerClockOut();
};

bool ADepot::ServerClockIn_Validate() { Shift++; return true; }
void ADepot::ServerClockIn_Implementation() { MARK_PROPERTY_DIRTY_FROM_NAME(ADepot, Shift, this); }
bool ADepot::ServerClockOut_Validate() { Shift--; return true; } // expect: not-marked
void ADepot::ServerClockOut_Implementation() {}

USTRUCT()
struct FCoil : public FFastArraySerializerItem
{
	GENERATED_BODY()
	UPROPERTY() int32 Metres;
	TWeakObjectPtr<ULocker> Locker;
	void Send() { if (Locker.Get()) Locker->Send(*this); }
};

USTRUCT()
struct FCoils : public FFastArraySerializer
{
	GENERATED_BODY()
	UPROPERTY() TArray<FCoil> Items;
};

UCLASS()
class ULocker : public UActorComponent
{
	GENERATED_BODY()
	UPROPERTY(Replicated) FCoils Coils;
	void Send(FCoil& Coil) { Coils.MarkItemDirty(Coil); }
	void Gather(TArray<FCoil*>& Found) { for (FCoil& Each : Coils.Items) Found.Add(&Each); }

	void Cut(int32 At) { Coils.Items[At].Metres--; Coils.Items[At].Send(); }
	void CutBoth(ULocker* Other)
	{
		TArray<FCoil*> Found;
		Gather(Found);
		Other->Gather(Found);
		for (FCoil* Each : Found) { Each->Metres--; Each->Send(); }
	}
	void UseUp()
	{
		for (int32 At = Coils.Items.Num() - 1; At >= 0; --At)
		{
			if (--Coils.Items[At].Metres <= 0) Coils.Items[At] = FCoil();
			Coils.MarkItemDirty(Coils.Items[At]);
		}
	}
	void OnRepaired() { Coils.Items[0].Metres++; } // expect: not-marked
	void OnRepCoils() { Coils.Items[0].Metres++; }
};
